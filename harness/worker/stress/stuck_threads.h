#pragma once

#include <jvmti.h>

#include <map>
#include <optional>

#include "harness/worker/trial/stopwatch.h"

namespace deoptcheck {

// A command may rightly take any time, but no thread stays where it gives up a lock. One does
// for ever if its frame was rebuilt without that lock.
class StuckThreads {
 public:
  StuckThreads();

  // To be called every few milliseconds.
  bool has_found_one();

 private:
  using Place = std::tuple<const void* /*thread*/, jmethodID, jlocation>;

  std::optional<jlocation> unlock_at(const jvmtiFrameInfo& frame) const;
  const void* mark_of(jthread thread);

  jvmtiEnv* jvmti_;
  Stopwatch since_look_;
  std::map<Place, int> scores_;
  uintptr_t marked_threads_ = 0;
};

}  // namespace deoptcheck
