#pragma once

#include <functional>
#include <map>

#include "harness/model/deopt_record.h"
#include "harness/model/manifest.h"
#include "harness/worker/vm/java.h"

namespace deoptcheck {

// Tells the case's methods from all others, for which each gives null.
struct OwnMethods {
  std::function<const MethodInfo*(const std::string& full_name)> by_name;
  std::function<const MethodInfo*(JNIEnv* env, jmethodID id)> by_id;
};

// How a trace began.
struct TraceStart {
  std::vector<jvmtiFrameInfo> stack;  // of the thread that started it
  bool is_sampling = false;
  bool follows_traps = false;
  bool may_end_before_frames = false;
};

// A frame of the case that is proven to have left compiled code.
struct FrameProof {
  DeoptRecord record;
  std::string evidence;
};

// Makes proofs of one VM's records, for one trace at a time.
class Prover {
 public:
  virtual ~Prover() = default;

  // On the thread that has started the trace.
  virtual void after_start(JNIEnv* /*env*/, const TraceStart& /*start*/) {}
  // Those that other threads took at the moment of the last start, which the VM no longer has.
  virtual std::vector<DeoptRecord> take_traps() { return {}; }
  // `exits` counts the frames of each method that ended in the trace and began before it.
  virtual std::vector<FrameProof> after_stop(std::map<const MethodInfo*, int> exits) = 0;
};

}  // namespace deoptcheck
