#pragma once

#include "harness/host/jtreg/suite_state.h"
#include "harness/host/stress/workload.h"

namespace deoptcheck::jtreg {

// One main action of a test, run as jtreg runs it in a VM of its own.
std::unique_ptr<Workload> test_workload(SuiteState& suites, const VmConfig& vm, const Test& test,
                                        const Action& action);

}  // namespace deoptcheck::jtreg
