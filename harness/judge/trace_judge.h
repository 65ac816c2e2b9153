#pragma once

#include "harness/cases/trace_expectation.h"
#include "harness/protocol/observation.h"

namespace deoptcheck {

// The first expectation that the trace does not meet, or "".
std::string unmet_expectation(const TraceExpectation& expected, const TracedCalls& traced);

}  // namespace deoptcheck
