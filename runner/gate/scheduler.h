#pragma once

#include <functional>

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// The processors that this process may use.
int available_processors();

// Makes the runs, `jobs` at a time, until the session is cancelled. `on_result` gets each run's
// place in the plan, and is called by one thread at a time.
void execute_plan(Session& session, const std::vector<Run>& plan, int jobs,
                  const std::function<void(size_t, const RunResult&)>& on_result);

}  // namespace deoptcheck::runner
