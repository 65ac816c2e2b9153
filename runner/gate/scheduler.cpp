#include "runner/gate/scheduler.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "runner/gate/interrupt.h"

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
    const std::jthread ticker([&](const std::stop_token& stop) {
      std::mutex idle;
      std::unique_lock lock(idle);
      std::condition_variable_any sleeper;
      const auto is_over = [&] { return stop.stop_requested(); };
      while (!sleeper.wait_for(lock, stop, std::chrono::seconds(1), is_over)) guarded(tick);
    });
    std::vector<std::jthread> threads;
    for (size_t job = 1; job < std::min<size_t>(jobs, count); ++job)
      threads.emplace_back(take_work);
    take_work();
  }
  if (problem) std::rethrow_exception(problem);
}

}  // namespace deoptcheck::runner
