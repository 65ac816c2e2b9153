#include "runner/gate/scheduler.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

#include "runner/gate/interrupt.h"
#include "runner/gate/ticker.h"

namespace deoptcheck::runner {

int available_processors() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void run_jobs(size_t count, int jobs, const std::function<void(size_t)>& work,
              const std::function<void()>& tick) {
  std::mutex mutex;
  std::exception_ptr problem;
  const auto guarded = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!problem) problem = std::current_exception();
      request_stop();
    }
  };
  std::atomic<size_t> next{0};
  const auto take_work = [&] {
    for (size_t i = next++; i < count && !stop_requested(); i = next++) guarded([&] { work(i); });
  };
  {
    const Ticker ticker([&] { guarded(tick); });
    std::vector<std::jthread> threads;
    for (size_t job = 1; job < std::min<size_t>(jobs, count); ++job)
      threads.emplace_back(take_work);
    take_work();
  }
  if (problem) std::rethrow_exception(problem);
}

}  // namespace deoptcheck::runner
