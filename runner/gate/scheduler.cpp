#include "runner/gate/scheduler.h"

#include <sched.h>

#include <thread>

#include "harness/host/execute/executor.h"

namespace deoptcheck::runner {

int available_processors() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void execute_plan(Session& session, const std::vector<Run>& plan, int jobs,
                  const std::function<void(size_t, const RunResult&)>& on_result) {
  Executor executor(session);
  std::atomic<size_t> next{0};
  std::mutex reporting;
  const auto work = [&] {
    try {
      for (size_t i = next++; i < plan.size() && !session.settings().cancelled(); i = next++) {
        const RunResult result = executor.execute(plan[i]);
        const std::lock_guard lock(reporting);
        on_result(i, result);
      }
    } catch (const Cancelled&) {
      // The run that was under way has no result, so the report is incomplete.
    }
  };
  std::vector<std::jthread> threads;
  for (size_t job = 1; job < std::min<size_t>(jobs, plan.size()); ++job) threads.emplace_back(work);
  work();
}

}  // namespace deoptcheck::runner
