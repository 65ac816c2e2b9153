#pragma once

#include "harness/host/art_tests/test_build.h"

namespace deoptcheck::run_test {

// Builds a case that needs staging, and gives the program that the gate is to run. Throws as
// TestBuild and plan_run do.
Case stage_case(Case source, CaseBuilder& builder, const BuildGoal& goal);

}  // namespace deoptcheck::run_test
