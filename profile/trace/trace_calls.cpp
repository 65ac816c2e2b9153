#include "profile/trace/trace_calls.h"

#include <fmt/format.h>

#include "profile/trace/call_matcher.h"
#include "profile/trace/trace_reader.h"

namespace deoptcheck::profile {
namespace {

// Sums the calls of each method on each thread, by the rules of dmtracedump.
class CallTally {
 public:
  explicit CallTally(const InputFile& input) : input_(input) {}

  void enter(ThreadMethod& /*method*/, const MatchedCall& /*call*/) {}

  void leave(ThreadMethod& method, const MatchedCall& call, uint64_t end, CallEnd how) {
    count(call, how, method.totals);
    // Arithmetic, since a branch on this is often mispredicted.
    const uint64_t recursive = call.recursive ? 1 : 0;
    method.totals.recursive_calls += recursive;
    method.totals.inclusive += (1 - recursive) * (end - call.start);
  }

  void leave_unentered(ThreadMethod& method, const MatchedCall& call, uint64_t end, CallEnd how) {
    if (unentered_.size() == kMaxOpenCalls) {
      input_.fail(fmt::format("over the limit of {} exits with no entry", kMaxOpenCalls));
    }
    unentered_.push_back(call.index);
    // The frame was there all along, so the thread's earlier calls of the method were inside it.
    count(call, how, method.totals);
    method.totals.inclusive = end;
    method.totals.recursive_calls = method.totals.calls - 1;
  }

  // Indexes of ThreadMethods.
  const std::vector<uint32_t>& unentered() const { return unentered_; }

 private:
  static void count(const MatchedCall& call, CallEnd how, MethodTotals& totals) {
    ++totals.calls;
    totals.unwinds += how == CallEnd::kUnwind ? 1 : 0;
    totals.exclusive += call.self;
  }

  const InputFile& input_;
  std::vector<uint32_t> unentered_;
};

using UnenteredByThread = std::map<uint32_t, std::vector<uint64_t>>;

UnenteredByThread choose_threads(const InputFile& input, const TraceInfo& info,
                                 const ThreadFilter& filter, const CallMatcher<CallTally>& matcher,
                                 const CallTally& tally) {
  std::vector<ProfileThread> threads;
  for (const auto& thread : matcher.threads()) threads.push_back(info.thread(thread->id));
  if (const std::string problem = filter.problem_with(threads); !problem.empty()) {
    input.fail(problem);
  }
  UnenteredByThread chosen;
  for (const ProfileThread& thread : threads) {
    if (filter.accepts(thread)) chosen[thread.id];
  }
  for (const uint32_t index : tally.unentered()) {
    const ThreadMethod& exit = matcher.methods()[index];
    if (chosen.contains(exit.thread)) chosen[exit.thread].push_back(exit.method);
  }
  return chosen;
}

FlatProfile sum_threads(const TraceInfo& info, const UnenteredByThread& chosen,
                        const CallMatcher<CallTally>& matcher) {
  FlatProfile flat;
  for (const auto& thread : matcher.threads()) {
    const auto unentered = chosen.find(thread->id);
    if (unentered == chosen.end()) continue;
    const uint64_t time = thread->last_time - (unentered->second.empty() ? thread->first_time : 0);
    flat.threads.push_back({info.thread(thread->id), time});
    flat.total += time;
  }
  std::unordered_map<uint64_t, size_t> rows;
  flat.methods.reserve(info.methods.size());
  for (const ThreadMethod& called : matcher.methods()) {
    if (!chosen.contains(called.thread)) continue;
    const auto [row, is_new] = rows.try_emplace(called.method, flat.methods.size());
    if (is_new) flat.methods.push_back({info.method(called.method), {}});
    flat.methods[row->second].totals += called.totals;
  }
  return flat;
}

// Passes calls on to a CallListener.
struct CallRelay {
  void enter(const ThreadMethod& method, const MatchedCall& call) {
    listener.enter({method.thread, call.method, call.start});
  }

  void leave(const ThreadMethod& method, const MatchedCall& call, uint64_t end, CallEnd how) {
    listener.leave({method.thread, call.method, call.start}, end, call.self, how);
  }

  // Every such frame was presumed, unless the file has changed since it was first read.
  void leave_unentered(const ThreadMethod& /*method*/, const MatchedCall& /*call*/,
                       uint64_t /*end*/, CallEnd /*how*/) {}

  CallListener& listener;
};

}  // namespace

TraceCalls::TraceCalls(InputFile& input, std::optional<TraceClock> clock,
                       const ThreadFilter& filter)
    : input_(input), clock_(clock.value_or(TraceClock::kCpu)) {
  if (sum_calls(clock.has_value(), filter)) return;
  input.rewind();
  if (!sum_calls(clock.has_value(), filter)) input.fail("it changed while it was read");
}

bool TraceCalls::sum_calls(bool clock_was_chosen, const ThreadFilter& filter) {
  CallTally tally(input_);
  CallMatcher matcher(input_, clock_, tally);
  const PacketUnit assumed = info_.packet_unit;
  info_ = read_trace(
      input_, [&](std::span<const TraceEvent> events) { matcher.add(events); }, assumed);
  if (info_.packet_unit != assumed) return false;
  matcher.finish();

  if (!info_.has_clock(clock_)) {
    if (clock_was_chosen) {
      input_.fail(fmt::format("it was recorded without the {} clock", clock_name(clock_)));
    }
    clock_ = TraceClock::kWall;
  }
  unentered_ = choose_threads(input_, info_, filter, matcher, tally);
  flat_ = sum_threads(info_, unentered_, matcher);

  if (matcher.mismatches() > 0) {
    info_.warnings.push_back(
        fmt::format("exits that do not match the innermost open call: {}; times near them are off",
                    matcher.mismatches()));
  }
  if (flat_.total == 0 && info_.records > 1 && info_.two_clocks && clock_ == TraceClock::kCpu) {
    info_.warnings.emplace_back("the cpu clock never advances; try the wall clock");
  }
  return true;
}

TraceClock TraceCalls::timeline_clock() const {
  return info_.has_clock(TraceClock::kWall) ? TraceClock::kWall : TraceClock::kCpu;
}

ProfileInfo TraceCalls::profile_info() const {
  return {.title = input_.path().filename(),
          .event = std::string(clock_name(clock_)),
          .unit = WeightUnit::kNanoseconds,
          .start_unix_nanos = static_cast<int64_t>(info_.start_nanos),
          .duration_nanos = info_.elapsed_nanos()};
}

void TraceCalls::replay(CallListener& listener) const { replay(clock_, 0, listener); }

void TraceCalls::replay_timeline(CallListener& listener) const {
  // Where records were lost, nothing says that an open call went on.
  const bool lasted =
      timeline_clock() == TraceClock::kWall && !info_.truncated && !info_.overflowed();
  replay(timeline_clock(), lasted ? info_.elapsed_nanos() : 0, listener);
}

void TraceCalls::replay(TraceClock clock, uint64_t stop_time, CallListener& listener) const {
  input_.rewind();
  CallRelay relay{listener};
  CallMatcher matcher(input_, clock, relay);
  for (const auto& [thread, methods] : unentered_) {
    for (size_t i = methods.size(); i-- > 0;) matcher.presume(thread, methods[i]);
  }
  // A streaming trace may have grown since it was first read.
  uint64_t remaining = info_.records;
  std::vector<TraceEvent> chosen;
  const auto add_chosen = [&](std::span<const TraceEvent> events) {
    events = events.first(std::min<uint64_t>(events.size(), remaining));
    remaining -= events.size();
    chosen.clear();
    std::ranges::copy_if(events, std::back_inserter(chosen), [&](const TraceEvent& event) {
      return unentered_.contains(event.thread);
    });
    matcher.add(chosen);
  };
  read_trace(input_, add_chosen, info_.packet_unit);
  matcher.finish(stop_time);
}

}  // namespace deoptcheck::profile
