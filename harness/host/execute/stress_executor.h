#pragma once

#include "harness/host/execute/session.h"
#include "harness/host/jtreg/suite_state.h"

namespace deoptcheck {

// Takes the run of a jtreg test or of a command to the judge, and finds out more about a failure.
// It can be used from several threads.
class StressExecutor {
 public:
  explicit StressExecutor(Session& session) : session_(session), suites_(session.builder()) {}

  // Throws only Cancelled.
  RunResult execute(const Run& run);

 private:
  Session& session_;
  jtreg::SuiteState suites_;
};

}  // namespace deoptcheck
