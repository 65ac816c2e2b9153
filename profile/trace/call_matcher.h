#pragma once

#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "profile/export/flat_profile.h"
#include "profile/trace/call_listener.h"
#include "profile/trace/input_file.h"
#include "profile/trace/text_part.h"
#include "profile/trace/trace_event.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

constexpr size_t kMaxThreadMethods = 8'000'000;

// One method as one thread calls it. The totals are the visitor's to fill: they are here so that a
// call touches one cache line.
struct alignas(64) ThreadMethod {
  uint64_t method;
  uint32_t thread;
  uint32_t open_calls = 0;
  MethodTotals totals = {};
};

struct MatchedCall {
  uint64_t method;
  uint64_t start;
  uint64_t self;   // the time with no recorded callee
  uint32_t index;  // of its ThreadMethod
  bool recursive;
};

// Pairs each thread's entries with its exits, and tells a visitor:
//   enter(method, call)
//   leave(method, call, end time, CallEnd)
//   leave_unentered(method, call, end time, CallEnd), for a frame that was live before the trace
// The visitor is a template argument because this runs for every record.
template <typename Visitor>
class CallMatcher {
 public:
  struct Thread {
    uint32_t id;
    uint64_t first_time;
    uint64_t last_time;
    uint64_t last_reading;  // of the clock; behind last_time once that has stepped back
    std::vector<MatchedCall> stack = {};
    size_t presumed = 0;  // how many at the bottom of the stack come from presume()
    tsl::robin_map<uint64_t, uint32_t> indexes = {};
  };

  CallMatcher(const InputFile& input, TraceClock clock, Visitor& visitor)
      : input_(input),
        time_(clock == TraceClock::kCpu ? &TraceEvent::cpu_nanos : &TraceEvent::wall_nanos),
        visitor_(visitor) {}

  // Before any event: opens, at time 0, a frame whose exit is known to come with no entry.
  void presume(uint32_t thread_id, uint64_t method) {
    Thread& thread = thread_for(thread_id, 0);
    push(thread, method, index_of(thread, method));
    ++thread.presumed;
  }

  void add(std::span<const TraceEvent> events) {
    while (!events.empty()) {
      Thread& thread = thread_for(events[0].thread, events[0].*time_);
      const size_t count = look_up_entries(thread, events);
      follow(thread, events.first(count));
      events = events.subspan(count);
    }
  }

  // Ends the calls that are still open, at their thread's last record or at `time` if that is
  // later.
  void finish(uint64_t time = 0) {
    for (const auto& thread : threads_) {
      if (thread->stack.empty()) continue;
      thread->stack.back().self += std::max(time, thread->last_time) - thread->last_time;
      thread->last_time = std::max(time, thread->last_time);
      while (!thread->stack.empty()) pop(*thread, CallEnd::kNoExit);
    }
  }

  const std::vector<std::unique_ptr<Thread>>& threads() const { return threads_; }
  const std::vector<ThreadMethod>& methods() const { return methods_; }
  // Exits that did not match the innermost open call.
  uint64_t mismatches() const { return mismatches_; }

 private:
  static constexpr size_t kLookAhead = 256;

  // The table looks only at a key's low bits, which ids share. No two ids give the same key.
  static uint64_t scattered(uint64_t id) {
    id *= 0x9E3779B97F4A7C15;
    return id ^ (id >> 32);
  }

  [[noreturn]] void refuse(size_t limit, const char* things) const {
    input_.fail("over the limit of " + std::to_string(limit) + ' ' + things);
  }

  Thread& thread_for(uint32_t id, uint64_t time) {
    if (const auto known = by_id_.find(scattered(id)); known != by_id_.end()) return *known->second;
    if (threads_.size() == kMaxTraceThreads) refuse(kMaxTraceThreads, "threads");
    threads_.push_back(std::make_unique<Thread>(Thread{id, time, time, time}));
    return *(by_id_[scattered(id)] = threads_.back().get());
  }

  uint32_t index_of(Thread& thread, uint64_t method) {
    const auto known = thread.indexes.find(scattered(method));
    return known != thread.indexes.end() ? known->second : add_method(thread, method);
  }

  uint32_t add_method(Thread& thread, uint64_t method) {
    if (methods_.size() == kMaxThreadMethods) refuse(kMaxThreadMethods, "thread-method pairs");
    methods_.push_back({method, thread.id});
    return thread.indexes[scattered(method)] = methods_.size() - 1;
  }

  // Finds the ThreadMethod of each entry among the thread's next events, and says how many events
  // that covers. In a loop of their own, the cache misses of many look-ups overlap.
  size_t look_up_entries(Thread& thread, std::span<const TraceEvent> events) {
    std::array<uint64_t, kLookAhead> entered;
    size_t entries = 0;
    size_t count = 0;
    for (; count < std::min(events.size(), kLookAhead) && events[count].thread == thread.id;
         ++count) {
      entered[entries] = events[count].method;
      entries += events[count].action == TraceAction::kEntry ? 1 : 0;
    }
    for (size_t i = 0; i < entries; ++i) {
      entry_indexes_[i] = index_of(thread, entered[i]);
      __builtin_prefetch(&methods_[entry_indexes_[i]]);
    }
    return count;
  }

  void follow(Thread& thread, std::span<const TraceEvent> events) {
    const uint32_t* next_entry = entry_indexes_.data();
    for (const TraceEvent& event : events) {
      // ART's CPU clock begins again when a thread attaches anew, as the main one does to shut
      // down.
      const uint64_t elapsed = std::max(event.*time_, thread.last_reading) - thread.last_reading;
      thread.last_reading = event.*time_;
      thread.last_time += elapsed;
      if (!thread.stack.empty()) thread.stack.back().self += elapsed;
      if (event.action == TraceAction::kEntry) {
        push(thread, event.method, *next_entry);
        ++methods_[*next_entry++].open_calls;
      } else {
        leave(thread, event, elapsed);
      }
    }
  }

  void push(Thread& thread, uint64_t method, uint32_t index) {
    if (++open_calls_ > kMaxOpenCalls) refuse(kMaxOpenCalls, "open calls");
    MatchedCall& call = thread.stack.emplace_back();
    call.method = method;
    call.start = thread.last_time;
    call.index = index;
    call.recursive = methods_[index].open_calls > 0;
    visitor_.enter(methods_[index], call);
  }

  void pop(Thread& thread, CallEnd end) {
    const MatchedCall& call = thread.stack.back();
    if (thread.stack.size() == thread.presumed) {
      --thread.presumed;
    } else {
      --methods_[call.index].open_calls;
    }
    visitor_.leave(methods_[call.index], call, thread.last_time, end);
    thread.stack.pop_back();
    --open_calls_;
  }

  void leave(Thread& thread, const TraceEvent& event, uint64_t elapsed) {
    const CallEnd end = event.action == TraceAction::kExit ? CallEnd::kReturn : CallEnd::kUnwind;
    if (thread.stack.empty()) {
      const MatchedCall call{event.method, 0, elapsed, index_of(thread, event.method), false};
      visitor_.leave_unentered(methods_[call.index], call, thread.last_time, end);
      return;
    }
    if (thread.stack.back().method != event.method) {
      // Either the exits of the calls above it were lost, or its own entry was.
      ++mismatches_;
      const auto known = thread.indexes.find(scattered(event.method));
      if (known == thread.indexes.end() || methods_[known->second].open_calls == 0) return;
      while (thread.stack.back().method != event.method) pop(thread, CallEnd::kNoExit);
    }
    pop(thread, end);
  }

  const InputFile& input_;
  uint64_t TraceEvent::*time_;
  Visitor& visitor_;
  std::vector<std::unique_ptr<Thread>> threads_;
  tsl::robin_map<uint64_t, Thread*> by_id_;
  std::vector<ThreadMethod> methods_;
  std::array<uint32_t, kLookAhead> entry_indexes_{};
  size_t open_calls_ = 0;
  uint64_t mismatches_ = 0;
};

}  // namespace deoptcheck::profile
