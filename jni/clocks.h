#pragma once

#include <algorithm>
#include <cstdint>
#include <ctime>

namespace deoptcheck::shim {

inline int64_t clock_nanos(clockid_t clock) {
  timespec now{};
  ::clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

// One Java thread's CPU time since the first reading. The real clock is a system call. Within a few
// microseconds of the last one the thread has all but certainly kept running, so the wall clock
// stands in for it.
class ThreadCpuClock {
 public:
  // `carrier` tells the system's threads apart, since a virtual thread moves between them.
  int64_t nanos(int64_t wall_nanos, const void* carrier) {
    constexpr int64_t kRereadNanos = 20'000;
    if (carrier != carrier_ || wall_nanos - read_at_ > kRereadNanos) {
      reading_ = clock_nanos(CLOCK_THREAD_CPUTIME_ID);
      read_at_ = wall_nanos;
      if (carrier != carrier_) origin_ = reading_ - latest_;
      carrier_ = carrier;
    }
    latest_ = std::max(latest_, reading_ - origin_ + wall_nanos - read_at_);
    return latest_;
  }

 private:
  const void* carrier_ = nullptr;
  int64_t origin_ = 0;
  int64_t read_at_ = 0;
  int64_t reading_ = 0;
  int64_t latest_ = 0;
};

}  // namespace deoptcheck::shim
