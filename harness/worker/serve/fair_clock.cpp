#include "harness/worker/serve/fair_clock.h"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <utility>

#include "support/files.h"

namespace deoptcheck {

double FairClock::lap(double seconds) {
  double longest_wait = 0;
  std::error_code no_proc;
  for (fs::directory_iterator task("/proc/self/task", no_proc), end; task != end;
       task.increment(no_proc)) {
    double ran_nanos = 0;
    double waited_nanos = 0;
    if (!(std::ifstream(task->path() / "schedstat") >> ran_nanos >> waited_nanos)) continue;
    const double waited = waited_nanos / 1e9;
    const double before = std::exchange(waited_by_thread_[task->path().filename()], waited);
    longest_wait = std::max(longest_wait, waited - before);
  }
  const double cpu = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const double ran = cpu - std::exchange(cpu_seconds_, cpu);
  return std::clamp(std::max(ran, seconds - longest_wait), 0.0, seconds);
}

}  // namespace deoptcheck
