#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace deoptcheck::profile::code {

// Values at address ranges that never overlap.
template <typename T>
class RangeMap {
 public:
  struct Range {
    uint64_t start;
    uint64_t end;
    T value;
  };

  const Range* find(uint64_t address) const {
    const auto next = by_end_.upper_bound(address);
    return next != by_end_.end() && next->second.start <= address ? &next->second : nullptr;
  }

  size_t size() const { return by_end_.size(); }

  // As with new code: a range that is overlapped at all is gone.
  void replace(uint64_t start, uint64_t size, T value) {
    evict(start, size, [](const Range&) {});
    put({start, end_of(start, size), std::move(value)});
  }

  // As with mmap: the parts of a range that are not overlapped remain.
  void overlay(uint64_t start, uint64_t size, T value) {
    const uint64_t end = end_of(start, size);
    std::optional<Range> below;
    std::optional<Range> above;
    evict(start, size, [&](const Range& old) {
      if (old.start < start) below = Range{old.start, start, old.value};
      if (old.end > end) above = Range{end, old.end, old.value};
    });
    if (below) put(*below);
    if (above) put(*above);
    put({start, end, std::move(value)});
  }

  // Removes every range that overlaps, after showing it to `notice`.
  template <typename Notice>
  void evict(uint64_t start, uint64_t size, Notice notice) {
    const uint64_t end = end_of(start, size);
    if (start == end) return;
    auto next = by_end_.upper_bound(start);
    for (; next != by_end_.end() && next->second.start < end; next = by_end_.erase(next)) {
      notice(next->second);
    }
  }

  // Removes the range that begins exactly at `start`.
  std::optional<Range> take(uint64_t start) {
    const Range* range = find(start);
    if (range == nullptr || range->start != start) return {};
    return by_end_.extract(range->end).mapped();
  }

 private:
  static uint64_t end_of(uint64_t start, uint64_t size) {
    return size > UINT64_MAX - start ? UINT64_MAX : start + size;
  }

  void put(const Range& range) {
    if (range.start < range.end) by_end_.emplace(range.end, range);
  }

  std::map<uint64_t, Range> by_end_;
};

}  // namespace deoptcheck::profile::code
