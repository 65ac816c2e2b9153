#pragma once

#include <ctime>

namespace deoptcheck {

class Stopwatch {
 public:
  explicit Stopwatch(clockid_t clock = CLOCK_MONOTONIC) : clock_(clock), start_(now()) {}

  // Counts the work of this process, whatever else the machine is doing.
  static Stopwatch of_cpu() { return Stopwatch(CLOCK_PROCESS_CPUTIME_ID); }

  double seconds() const { return now() - start_; }

 private:
  double now() const {
    timespec time{};
    ::clock_gettime(clock_, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
  }

  clockid_t clock_;
  double start_;
};

}  // namespace deoptcheck
