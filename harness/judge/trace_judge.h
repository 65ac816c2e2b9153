#pragma once

#include "harness/model/observation.h"
#include "harness/model/trace_expectation.h"

namespace deoptcheck {

// The first expectation that the trace does not meet, or "".
std::string unmet_expectation(const TraceExpectation& expected, const TracedCalls& traced);

}  // namespace deoptcheck
