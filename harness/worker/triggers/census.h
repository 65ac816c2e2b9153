#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// How often one call visits each site.
struct Census {
  std::vector<jint> visits;
  std::vector<int> reached = {};  // in order
  int64_t steps = 0;

  // Then the hook is worth compiling.
  bool is_busy() const { return steps > 2000; }
};

// After a call without hooks. Ends the trial if one with hooks would take too long.
void refuse_slow_body(Trial& trial);

// Leaves the case loaded with all its hooks, and adds to the survey the methods that it missed.
Census take_census(Trial& trial, Survey& survey);

// The site at which a frame is surest to be compiled. The census must have reached one.
int surest_site(const Census& census, Trial& trial);

// For a round from 0 to 2: the first visit, one between, and the last.
int64_t visit_for(int round, int64_t visits, Trial& trial);

}  // namespace deoptcheck
