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

// A counter that is cheaper to read than a clock, at an unknown rate. 0 where there is none.
inline uint64_t processor_ticks() {
#if defined(__x86_64__)
  return __builtin_ia32_rdtsc();
#else
  return 0;
#endif
}

// Tells the time between two readings of the wall clock from a counter, at the rate that the last
// two showed. A jump of the counter puts it wrong by about kTrustedNanos at most.
class WallClock {
 public:
  static constexpr int64_t kTrustedNanos = 20'000;

  template <typename ReadClock>
  int64_t nanos(uint64_t ticks, ReadClock read_clock) {
    const uint64_t passed = ticks - read_at_;
    if (passed < trusted_ticks_) {
      const auto estimate = static_cast<int64_t>(static_cast<double>(passed) * nanos_per_tick_);
      return latest_ = std::max(latest_, reading_ + estimate);
    }
    const int64_t now = read_clock();
    // A shorter stretch would give a poor rate.
    if (const int64_t elapsed = now - reading_; elapsed >= kTrustedNanos / 2) {
      const bool has_rate = reading_ != 0 && ticks > read_at_;
      nanos_per_tick_ = has_rate ? static_cast<double>(elapsed) / static_cast<double>(passed) : 0;
      trusted_ticks_ = has_rate ? std::min(kMostTicks, kTrustedNanos / nanos_per_tick_) : 0;
      reading_ = now;
      read_at_ = ticks;
    }
    return latest_ = std::max(latest_, now);
  }

 private:
  // Bounds the harm of a rate that a jump has made too low: 20 microseconds at 1.6 GHz.
  static constexpr double kMostTicks = 32'000;

  uint64_t read_at_ = 0;
  uint64_t trusted_ticks_ = 0;
  double nanos_per_tick_ = 0;
  int64_t reading_ = 0;
  int64_t latest_ = 0;
};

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
