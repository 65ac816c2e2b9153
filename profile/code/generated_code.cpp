#include "profile/code/generated_code.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/error.h"

namespace deoptcheck::profile::code {
namespace {

std::string_view without_deleted_mark(std::string_view file) {
  constexpr std::string_view kMark = " (deleted)";
  if (file.ends_with(kMark)) file.remove_suffix(kMark.size());
  return file;
}

bool is_jitdump_name(std::string_view file) {
  file.remove_prefix(file.rfind('/') + 1);
  return file.starts_with("jit-") && file.ends_with(".dump");
}

bool counts_gcs(const CodeTimeline* timeline) {
  return timeline->log().clock == CodeLog::Clock::kGcMarkers;
}

GeneratedCode::Hit describe_hit(const CodeTimeline& timeline, const CodeTimeline::Hit& hit) {
  const CodeLog& log = timeline.log();
  return {&log, &log.changes[hit.creation], hit.offset, timeline.is_ambiguous(hit)};
}

}  // namespace

GeneratedCode::GeneratedCode(AttributionOptions& options, const perf::Metadata& metadata,
                             std::vector<std::string>& warnings)
    : options_(options),
      metadata_(metadata),
      warnings_(warnings),
      waiting_(std::move(options.code_logs)) {
  for (const CodeLog& log : waiting_) {
    if (log.truncation.empty() || options.allow_truncated) continue;
    throw InputError(log.truncation + "; --allow-truncated uses the part that is whole");
  }
}

void GeneratedCode::start() {
  for (CodeLog& log : waiting_) add(std::move(log));
  waiting_.clear();
  named_count_ = timelines_.size();
}

CodeTimeline& GeneratedCode::add(CodeLog log) {
  if (!log.truncation.empty()) warnings_.push_back(log.truncation);
  if (log.clock == CodeLog::Clock::kMonotonic && !metadata_.counters[0].uses_monotonic_clock) {
    warnings_.push_back(log.name() +
                        ": its times cannot be used, so the last code at an address gets all of "
                        "that address's ticks; record with perf's -k mono");
    log.clock = CodeLog::Clock::kNone;
  }
  const InputFile& file = log.files.front();
  file.release(0, file.bytes().size());
  return timelines_.emplace_back(std::move(log));
}

GeneratedCode::ProcessLogs& GeneratedCode::logs_of(uint32_t pid) {
  const auto [entry, is_new] = by_process_.try_emplace(pid);
  ProcessLogs& logs = entry->second;
  for (size_t i = 0; is_new && i < named_count_; ++i) {
    CodeTimeline* timeline = &timelines_[i];
    const std::optional<uint32_t> owner = counts_gcs(timeline) ? v8_pid_ : timeline->log().pid;
    if (owner.value_or(pid) != pid) continue;
    logs.timelines.push_back(timeline);
    logs.has_named_log |= !counts_gcs(timeline);
    matched_.insert(timeline);
  }
  return logs;
}

bool GeneratedCode::is_gc_marker(const std::string& file) const {
  const std::string name(without_deleted_mark(file));
  return name == options_.gc_marker || options_.host_root + name == options_.gc_marker;
}

// V8's log does not name its process. The first one to map the marker is taken for its writer.
void GeneratedCode::pass_gc_marker(uint32_t pid) {
  if (!v8_pid_) {
    v8_pid_ = pid;
    for (auto& [other, logs] : by_process_) {
      if (other != pid) std::erase_if(logs.timelines, counts_gcs);
    }
  }
  if (pid != v8_pid_) return;
  ++gc_markers_;
  for (CodeTimeline* timeline : logs_of(pid).timelines) timeline->advance_past_gc();
}

bool GeneratedCode::notice_mapping(const perf::Mapping& mapping) {
  if (is_gc_marker(mapping.file)) {
    pass_gc_marker(mapping.pid);
    return false;
  }
  const std::string_view file = without_deleted_mark(mapping.file);
  if (!is_jitdump_name(file)) return true;
  ProcessLogs& logs = logs_of(mapping.pid);
  // In a container, a VM knows itself by another pid than the recording's.
  for (size_t i = 0; i < named_count_ && !logs.has_named_log; ++i) {
    if (fs::path(timelines_[i].log().name()).filename() != fs::path(file).filename()) continue;
    logs.timelines.push_back(&timelines_[i]);
    logs.has_named_log = true;
    matched_.insert(&timelines_[i]);
  }
  if (!logs.has_named_log && !discover(mapping.pid, file, read_jitdump) && logs.timelines.empty()) {
    warnings_.push_back(fmt::format("{}{}: this jitdump is missing; name a copy with --jitdump",
                                    options_.host_root, file));
  }
  return false;
}

bool GeneratedCode::adopt_recorded_map(uint32_t pid) {
  const auto map = metadata_.device_files.find(fmt::format("perf-{}.map", pid));
  if (map == metadata_.device_files.end()) return false;
  CodeTimeline*& timeline = discovered_[map->first + " (recorded)"];
  if (timeline == nullptr) {
    CodeLog log{.files = {InputFile(map->first, "")}};
    for (const auto& [start, size, name] : map->second.symbols) {
      log.add({.address = start, .size = size, .name = name});
    }
    timeline = &add(std::move(log));
  }
  logs_of(pid).timelines.push_back(timeline);
  return true;
}

bool GeneratedCode::discover(uint32_t pid, const fs::path& file,
                             CodeLog (*read)(const InputFile&)) {
  for (const fs::path& path :
       {options_.log_directory / file.filename(), fs::path(options_.host_root + file.string())}) {
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) continue;
    const auto [entry, is_new] = discovered_.try_emplace(fs::absolute(path), nullptr);
    try {
      if (is_new) entry->second = &add(read(InputFile(path)));
    } catch (const InputError& error) {
      warnings_.emplace_back(error.what());
    }
    std::vector<CodeTimeline*>& timelines = logs_of(pid).timelines;
    if (entry->second != nullptr && std::ranges::count(timelines, entry->second) == 0) {
      timelines.push_back(entry->second);
    }
    return true;
  }
  return false;
}

void GeneratedCode::notice_file_at(uint32_t pid, uint64_t time, uint64_t start, uint64_t size) {
  for (CodeTimeline* timeline : logs_of(pid).timelines) {
    timeline->advance_to(time);
    timeline->forget(start, size);
  }
}

void GeneratedCode::notice_exec(uint32_t pid) { by_process_.erase(pid); }

std::optional<GeneratedCode::Hit> GeneratedCode::find(uint32_t pid, uint64_t time,
                                                      uint64_t address) {
  for (CodeTimeline* timeline : logs_of(pid).timelines) {
    if (timeline->log().clock == CodeLog::Clock::kNone) continue;
    timeline->advance_to(time);
    if (const auto hit = timeline->find(address)) return describe_hit(*timeline, *hit);
  }
  return {};
}

std::optional<GeneratedCode::Hit> GeneratedCode::guess(uint32_t pid, uint64_t time,
                                                       uint64_t address) {
  ProcessLogs& logs = logs_of(pid);
  if (!std::exchange(logs.sought_logs, true) && !logs.has_named_log && !adopt_recorded_map(pid)) {
    // On a noexec file system, a process cannot announce its jitdump by mapping it.
    discover(pid, fmt::format("/tmp/jit-{}.dump", pid), read_jitdump);
    discover(pid, fmt::format("/tmp/perf-{}.map", pid), read_perf_map);
  }
  for (CodeTimeline* timeline : logs.timelines) {
    timeline->advance_to(time);
    auto hit = timeline->find(address);
    if (!hit) hit = timeline->find_announced_late(address);
    if (hit) return describe_hit(*timeline, *hit);
  }
  return {};
}

std::vector<std::string> GeneratedCode::finish() {
  std::vector<std::string> names;
  for (const CodeTimeline& timeline : timelines_) {
    const CodeLog& log = timeline.log();
    names.push_back(log.name());
    if (names.size() <= named_count_ && log.pid && !matched_.contains(&timeline)) {
      warnings_.push_back(fmt::format("{}: it is for process {}, which is not in the recording",
                                      log.name(), *log.pid));
    }
    if (!counts_gcs(&timeline)) continue;
    const uint64_t gcs = std::ranges::count(log.changes, CodeChange::Kind::kGc, &CodeChange::kind);
    if (gcs == gc_markers_) continue;
    warnings_.push_back(fmt::format(
        "{}: it has {} GCs, but the recording maps {} {} times, so ticks may go to the wrong code; "
        "check --gc-fake-mmap, and that both files are from one run",
        log.name(), gcs, options_.gc_marker, gc_markers_));
  }
  return names;
}

}  // namespace deoptcheck::profile::code
