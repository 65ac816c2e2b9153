#pragma once

#include <cstdint>

namespace deoptcheck::profile {

// Widens one thread's 32-bit times, which wrap after 71.6 minutes.
class WrappingClock {
 public:
  uint64_t nanos(uint32_t micros) {
    // Any other step back is a clock that was adjusted or began again.
    constexpr uint32_t kShortestWrap = 60'000'000;
    if (micros < last_ && last_ > INT32_MAX && last_ - micros > kShortestWrap) {
      wrapped_ += uint64_t{1} << 32;
    }
    last_ = micros;
    return (wrapped_ + micros) * 1000;
  }

 private:
  uint32_t last_ = 0;
  uint64_t wrapped_ = 0;
};

struct WrappingClocks {
  WrappingClock cpu;
  WrappingClock wall;
};

}  // namespace deoptcheck::profile
