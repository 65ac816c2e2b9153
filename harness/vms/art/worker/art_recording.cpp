#include "harness/vms/art/worker/art_recording.h"

#include <algorithm>
#include <set>

#include "profile/trace/trace_reader.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

using Events = std::vector<profile::TraceEvent>;

Events::const_iterator find_mark(const Events& events, const profile::TraceInfo& info) {
  const auto listed = std::ranges::find_if(info.methods, [](const auto& entry) {
    return entry.second.class_name == "deoptcheck.driver.Art" && entry.second.name == "markTrace";
  });
  if (listed == info.methods.end()) return events.end();
  return std::ranges::find(events, listed->first, &profile::TraceEvent::method);
}

// Of another thread, a call that began just before the mark goes too: the start had not returned.
void drop_opening_entries(Events& events, size_t mark_index) {
  const profile::TraceEvent mark = events[mark_index];
  std::set<uint32_t> past_opening;
  size_t kept = 0;
  for (size_t i = 0; i < events.size(); ++i) {
    const profile::TraceEvent event = events[i];
    const bool is_early = event.thread == mark.thread
                              ? i < mark_index
                              : event.action == profile::TraceAction::kEntry &&
                                    event.wall_nanos <= mark.wall_nanos &&
                                    !past_opening.contains(event.thread);
    if (is_early) continue;
    past_opening.insert(event.thread);
    events[kept++] = event;
  }
  events.resize(kept);
}

void add_records(const Events& events, const profile::TraceInfo& info,
                 std::optional<uint32_t> starter, ArtMethods& methods, shim::Recording& recording) {
  profile::TraceSummary& summary = recording.summary;
  std::unordered_map<uint64_t, uint32_t> indices;
  std::unordered_map<uint32_t, uint16_t> threads;
  for (const profile::TraceEvent& event : events) {
    const auto [method, is_new_method] = indices.try_emplace(event.method);
    if (is_new_method) {
      const profile::Frame frame = info.method(event.method);
      summary.methods.push_back(
          &methods.named({0, frame.class_name, frame.name, frame.descriptor, frame.file}));
      method->second = summary.methods.back()->index;
    }
    const auto [thread, is_new_thread] = threads.try_emplace(
        event.thread, event.thread == starter ? kStarterThread : threads.size() + 1);
    if (is_new_thread) summary.threads.push_back({thread->second, info.thread(event.thread).name});
    recording.records.push_back({thread->second, event.action, method->second,
                                 static_cast<uint32_t>(event.cpu_nanos / 1000),
                                 static_cast<uint32_t>(event.wall_nanos / 1000)});
  }
}

}  // namespace

shim::Recording read_art_recording(int fd, bool lacks_mark, ArtMethods& methods) {
  shim::Recording recording;
  profile::TraceSummary& summary = recording.summary;
  Events events;
  profile::TraceInfo info;
  try {
    profile::InputFile input("ART's trace", fd);
    info = profile::read_trace(input, [&](std::span<const profile::TraceEvent> some) {
      events.insert(events.end(), some.begin(), some.end());
    });
    if (info.truncated) input.fail("it is cut short");
  } catch (const InputError& error) {
    recording.trouble = error.what();
    recording.hides_starter = summary.overflowed = true;
    return recording;
  }

  std::optional<uint32_t> starter;
  if (const auto mark = find_mark(events, info); mark != events.end()) {
    starter = mark->thread;
    drop_opening_entries(events, mark - events.cbegin());
  }
  // A whole trace that lacks the mark is the VM's fault, and shows as one without the thread.
  recording.hides_starter = !starter && (lacks_mark || info.overflowed());
  summary.overflowed = info.overflowed() || recording.hides_starter;
  summary.start_micros = info.start_nanos / 1000;
  summary.elapsed_micros = info.elapsed_nanos() / 1000;
  summary.extra_keys = {{"vm", "art"}};
  add_records(events, info, starter, methods, recording);
  return recording;
}

}  // namespace deoptcheck
