#pragma once

#include <jvmti.h>

#include <map>

#include "harness/worker/trial/stopwatch.h"

namespace deoptcheck {

// A command may rightly take any time, but no thread stays at a return or a monitorexit. One does
// for ever if its frame was rebuilt without a lock.
class StuckThreads {
 public:
  StuckThreads();

  // To be called every few milliseconds.
  bool has_found_one();

 private:
  using Place = std::tuple<jmethodID, jlocation>;

  bool is_unlocking(const jvmtiFrameInfo& frame) const;

  jvmtiEnv* jvmti_;
  Stopwatch since_look_;
  std::map<Place, int> scores_;
};

}  // namespace deoptcheck
