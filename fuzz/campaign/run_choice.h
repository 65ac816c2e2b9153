#pragma once

#include "harness/plan/plan.h"
#include "support/random.h"

namespace deoptcheck::fuzz {

// At most `count` of one program's runs on one VM. Those that find the most for their cost are the
// likeliest, and the first is one that owes a proof if there is any.
std::vector<const Run*> choose_runs(std::vector<const Run*> runs, int count, bool runs_long,
                                    Random& random);

}  // namespace deoptcheck::fuzz
