#include "profile/code/code_timeline.h"

namespace deoptcheck::profile::code {

CodeTimeline::CodeTimeline(CodeLog log) : log_(std::move(log)), ambiguous_(log_.changes.size()) {
  switch (log_.clock) {
    case CodeLog::Clock::kNone:
      while (next_ < log_.changes.size()) apply_next();
      break;
    case CodeLog::Clock::kGcMarkers:
      advance_past_gc();
      break;
    case CodeLog::Clock::kMonotonic:
      for (size_t i = log_.changes.size(); i-- > 0;) {
        first_occupants_.overlay(log_.changes[i].address, log_.changes[i].size, i);
      }
      break;
  }
}

void CodeTimeline::advance_to(uint64_t time) {
  if (log_.clock != CodeLog::Clock::kMonotonic) return;
  now_ = time;
  while (next_ < log_.changes.size() && log_.changes[next_].time <= time) apply_next();
}

void CodeTimeline::advance_past_gc() {
  if (log_.clock != CodeLog::Clock::kGcMarkers) return;
  while (next_ < log_.changes.size()) {
    apply_next();
    if (log_.changes[next_ - 1].kind == CodeChange::Kind::kGc) return;
  }
}

void CodeTimeline::forget(uint64_t start, uint64_t size) {
  if (log_.clock == CodeLog::Clock::kMonotonic) live_.evict(start, size, [](const auto&) {});
}

std::optional<CodeTimeline::Hit> CodeTimeline::find(uint64_t address) const {
  const auto* range = live_.find(address);
  if (range == nullptr) return {};
  return Hit{range->value, address - range->start};
}

std::optional<CodeTimeline::Hit> CodeTimeline::find_announced_late(uint64_t address) const {
  constexpr uint64_t kLongestDelay = 1'000'000'000;
  const auto* range = first_occupants_.find(address);
  if (range == nullptr || range->value < next_) return {};
  const CodeChange& creation = log_.changes[range->value];
  if (creation.time - now_ > kLongestDelay) return {};
  return Hit{range->value, address - creation.address};
}

void CodeTimeline::apply_next() {
  const size_t index = next_++;
  const CodeChange& change = log_.changes[index];
  switch (change.kind) {
    case CodeChange::Kind::kCreate:
      live_.evict(change.address, change.size, [&](const auto& old) {
        if (log_.clock != CodeLog::Clock::kNone) return;
        if (ambiguous_[old.value] || log_.changes[old.value].name != change.name) {
          ambiguous_[index] = true;
        }
      });
      live_.replace(change.address, change.size, index);
      break;
    case CodeChange::Kind::kMove:
      if (const auto old = live_.take(change.address)) {
        live_.replace(change.destination, old->end - old->start, old->value);
      }
      break;
    case CodeChange::Kind::kDelete:
      live_.take(change.address);
      break;
    case CodeChange::Kind::kGc:
      break;
  }
}

}  // namespace deoptcheck::profile::code
