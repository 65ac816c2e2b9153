#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>

#include "profile/trace/trace_writer.h"

namespace deoptcheck::profile {

// A record of any version. In a trace with one clock, both times are that clock's.
struct TraceEvent {
  uint64_t method;  // the id in the method table
  uint64_t cpu_nanos;
  uint64_t wall_nanos;
  uint32_t thread;
  TraceAction action;
};

// Takes events in the order of the file, some hundreds at a time.
using EventSink = std::function<void(std::span<const TraceEvent>)>;

// Gathers single events for an EventSink.
class EventBatcher {
 public:
  explicit EventBatcher(const EventSink& sink) : sink_(sink) {}

  void add(const TraceEvent& event) {
    events_[size_++] = event;
    if (size_ == events_.size()) flush();
  }

  void flush() {
    sink_({events_.data(), size_});
    flushed_ += std::exchange(size_, 0);
  }

  uint64_t count() const { return flushed_ + size_; }

 private:
  const EventSink& sink_;
  std::array<TraceEvent, 256> events_;
  size_t size_ = 0;
  uint64_t flushed_ = 0;
};

}  // namespace deoptcheck::profile
