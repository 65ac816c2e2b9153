#pragma once

#include <functional>

#include "harness/judge/stress_judge.h"

namespace deoptcheck {

// The least stress under which a failure was seen again.
struct Narrowed {
  StressOrders orders;
  Performance failure;
};

// Gives the run if it failed.
using Retrial = std::function<std::optional<Performance>(const StressOrders& orders)>;

// Finds the way, then the method and then the place that a failure needs, as far as it comes back
// within so many runs.
Narrowed narrow(Narrowed failed, int most_runs, const Retrial& retry);

// Of a run with one place: the deoptimization there that is the likeliest to have gone wrong.
std::optional<Deopt> guilty_deopt(const Narrowed& narrowed);

}  // namespace deoptcheck
