#pragma once

#include "harness/host/plan/plan.h"
#include "support/random.h"

namespace deoptcheck::fuzz {

// Takes one out of a program's runs on one VM, which must not be empty. Those that find the most
// for their cost are the likeliest.
const Run* draw_run(std::vector<const Run*>& runs, bool runs_long, Random& random);

}  // namespace deoptcheck::fuzz
