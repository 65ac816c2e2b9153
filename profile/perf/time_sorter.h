#pragma once

#include <functional>
#include <vector>

#include "profile/perf/events.h"

namespace deoptcheck::profile::perf {

using EventHandler = std::function<void(const Event&)>;

// Puts events from the buffers of several CPUs in order of time, holding as few as it can.
class TimeSorter {
 public:
  // Past this many events and call chain entries, the older half goes out without waiting.
  static constexpr size_t kMaxHeld = 4'000'000;

  explicit TimeSorter(const EventHandler& handler) : handler_(handler) {}

  void add(Event event);
  // In a round, perf empties every buffer once. So nothing that follows is older than the newest
  // event of the round before.
  void end_round();
  void finish() { deliver_until(UINT64_MAX); }

 private:
  void deliver_until(uint64_t time);
  void deliver_older_half();

  const EventHandler& handler_;
  std::vector<Event> held_;
  size_t held_weight_ = 0;
  uint64_t newest_ = 0;
  uint64_t newest_of_last_round_ = 0;
};

}  // namespace deoptcheck::profile::perf
