#pragma once

#include <map>
#include <optional>

#include "profile/export/flat_profile.h"
#include "profile/export/thread_filter.h"
#include "profile/trace/call_listener.h"
#include "profile/trace/input_file.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

// The calls of a method trace. It reads the file once for the flat profile, and again for each
// replay, so its memory grows with methods and depth but not with records.
class TraceCalls {
 public:
  // Without a clock, it takes thread-CPU time if the trace has that. Throws InputError if the trace
  // lacks the clock, or if the filter matches no thread.
  TraceCalls(InputFile& input, std::optional<TraceClock> clock, const ThreadFilter& filter);

  const TraceInfo& info() const { return info_; }
  TraceClock clock() const { return clock_; }
  // Wall time where there is any: CPU times of different threads have no common zero.
  TraceClock timeline_clock() const;
  ProfileInfo profile_info() const;
  const FlatProfile& flat_profile() const { return flat_; }

  // Calls that were open when tracing began start at 0. Those that were open when it stopped end at
  // their thread's last record.
  void replay(CallListener& listener) const;
  // By timeline_clock(), and open calls last until tracing stopped.
  void replay_timeline(CallListener& listener) const;

 private:
  // False if the trace has to be read again, in the unit that it turned out to have.
  bool sum_calls(bool clock_was_chosen, const ThreadFilter& filter);
  void replay(TraceClock clock, uint64_t stop_time, CallListener& listener) const;

  InputFile& input_;
  TraceInfo info_;
  TraceClock clock_;
  FlatProfile flat_;
  // For each chosen thread, the methods that exit with no entry, innermost first.
  std::map<uint32_t, std::vector<uint64_t>> unentered_;
};

}  // namespace deoptcheck::profile
