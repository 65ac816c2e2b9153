#pragma once

#include <atomic>
#include <mutex>

#include "harness/model/observation.h"

namespace deoptcheck {

// Where a run is, for the threads that must say so when it hangs or crashes.
class Progress {
 public:
  // A step that may take up to `limit_seconds`; with 0, any time.
  void begin(const Position& position, double limit_seconds) {
    const std::lock_guard lock(mutex_);
    position_ = position;
    limit_seconds_ = limit_seconds;
    ++steps_;
  }

  Position position() const {
    const std::lock_guard lock(mutex_);
    return position_;
  }
  uint64_t steps() const { return steps_; }
  double limit_seconds() const { return limit_seconds_; }

 private:
  mutable std::mutex mutex_;
  Position position_;
  std::atomic<double> limit_seconds_{0};
  std::atomic<uint64_t> steps_{0};
};

}  // namespace deoptcheck
