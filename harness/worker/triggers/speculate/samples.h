#pragma once

#include "harness/worker/trial/trial.h"
#include "harness/worker/triggers/speculate/variations.h"

namespace deoptcheck {

// A method that may be given other arguments, and some that it was given.
struct Samples {
  const MethodInfo* method;
  std::vector<Arguments> seen;
};

// Of a check, its own method. Of a program, which is loaded and called for it, its hot methods,
// hottest first.
std::vector<Samples> take_samples(Trial& trial);

}  // namespace deoptcheck
