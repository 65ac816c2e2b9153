#pragma once

#include <algorithm>
#include <atomic>
#include <iterator>
#include <memory>
#include <span>
#include <vector>

#include "profile/trace/trace_writer.h"

namespace deoptcheck::shim {

// The memory of a trace of fixed size. Each thread fills blocks of its own, taken from the front.
class RecordBuffer {
 public:
  // The unused part of one thread's block.
  struct Cursor {
    size_t next = 0;
    size_t end = 0;
    size_t taken = 0;
  };

  void reset(size_t capacity) {
    if (allocated_ < capacity) {
      records_ = std::make_unique_for_overwrite<profile::TraceRecord[]>(capacity);
      allocated_ = capacity;
    }
    capacity_ = capacity;
    taken_ = 0;
  }

  // False if there is no room.
  bool append(Cursor& cursor, const profile::TraceRecord& record) {
    if (cursor.next == cursor.end && !take_block(cursor)) return false;
    records_[cursor.next++] = record;
    return true;
  }

  // Once no thread appends any more: close every cursor, then take the records.
  void close(const Cursor& cursor) {
    for (size_t at = cursor.next; at < cursor.end; ++at) records_[at].thread = 0;
  }

  std::vector<profile::TraceRecord> records() const {
    const std::span used(records_.get(), std::min<size_t>(taken_, capacity_));
    std::vector<profile::TraceRecord> filled;
    filled.reserve(used.size());
    std::ranges::copy_if(used, std::back_inserter(filled),
                         [](const profile::TraceRecord& record) { return record.thread != 0; });
    return filled;
  }

 private:
  // Blocks are small for a quiet thread and near the end, so that little is left unused.
  bool take_block(Cursor& cursor) {
    const size_t left = capacity_ - std::min(taken_.load(std::memory_order_relaxed), capacity_);
    const size_t size = std::clamp<size_t>(std::min(cursor.taken / 8, left / 1024), 1, 512);
    const size_t start = taken_.fetch_add(size, std::memory_order_relaxed);
    if (start >= capacity_) return false;
    cursor = {start, std::min(start + size, capacity_), cursor.taken + size};
    return true;
  }

  std::unique_ptr<profile::TraceRecord[]> records_;
  size_t allocated_ = 0;
  size_t capacity_ = 0;
  alignas(64) std::atomic<size_t> taken_{0};
};

}  // namespace deoptcheck::shim
