#pragma once

#include "harness/vms/hotspot/worker/options.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {

struct EmbeddedHotSpot {
  JNIEnv* env;
  HotSpotOptions options;
  void (*halt)(jint status);
};

// Loads libjvm.so and starts the VM on this thread. What the VM itself prints goes to what is
// stderr now, so that the standard streams can be the case's alone.
EmbeddedHotSpot embed_hotspot(const Start& start, EndingHandler on_ending);

// Lets a VM be silenced. One that is not embedded here prints where it always does.
JavaVMOption printing_option();

// Drops what the VM prints on this thread, for as long as it lives.
class ScopedSilence {
 public:
  ScopedSilence();
  ~ScopedSilence();
  ScopedSilence(const ScopedSilence&) = delete;
  ScopedSilence& operator=(const ScopedSilence&) = delete;
};

}  // namespace deoptcheck
