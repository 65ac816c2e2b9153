#include "profile/perf/time_sorter.h"

#include <algorithm>
#include <utility>

namespace deoptcheck::profile::perf {
namespace {

size_t held_weight(const Event& event) {
  const auto* sample = std::get_if<Sample>(&event.what);
  return 1 + (sample != nullptr ? sample->callers.size() : 0);
}

}  // namespace

void TimeSorter::add(Event event) {
  newest_ = std::max(newest_, event.time);
  held_weight_ += held_weight(event);
  held_.push_back(std::move(event));
  if (held_weight_ > kMaxHeld) deliver_older_half();
}

void TimeSorter::end_round() { deliver_until(std::exchange(newest_of_last_round_, newest_)); }

void TimeSorter::deliver_until(uint64_t time) {
  // Events are large, so their places are sorted instead. Equal times keep the file's order.
  std::vector<std::pair<uint64_t, size_t>> due;
  for (size_t i = 0; i < held_.size(); ++i) {
    if (held_[i].time <= time) due.emplace_back(held_[i].time, i);
  }
  std::ranges::stable_sort(due);
  for (const auto& [_, index] : due) {
    handler_(held_[index]);
    held_weight_ -= held_weight(held_[index]);
  }
  std::erase_if(held_, [&](const Event& event) { return event.time <= time; });
}

void TimeSorter::deliver_older_half() {
  std::vector<uint64_t> times;
  times.reserve(held_.size());
  for (const Event& event : held_) times.push_back(event.time);
  const auto middle = times.begin() + times.size() / 2;
  std::ranges::nth_element(times, middle);
  deliver_until(*middle);
}

}  // namespace deoptcheck::profile::perf
