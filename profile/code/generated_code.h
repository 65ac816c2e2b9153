#pragma once

#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "profile/code/attribution.h"
#include "profile/code/code_timeline.h"
#include "profile/perf/events.h"
#include "profile/perf/metadata.h"

namespace deoptcheck::profile::code {

// Knows which code logs speak for which process, and keeps them in step with the recording.
class GeneratedCode {
 public:
  struct Hit {
    const CodeLog* log;
    const CodeChange* creation;
    uint64_t offset;
    bool is_ambiguous;
  };

  // Takes the code logs out of the options.
  GeneratedCode(AttributionOptions& options, const perf::Metadata& metadata,
                std::vector<std::string>& warnings);

  // False for a mapping that is only a signal: a GC marker, or a jitdump announcing itself.
  bool notice_mapping(const perf::Mapping& mapping);
  void notice_file_at(uint32_t pid, uint64_t time, uint64_t start, uint64_t size);
  void notice_exec(uint32_t pid);

  // What a log that keeps time has at the address.
  std::optional<Hit> find(uint32_t pid, uint64_t time, uint64_t address);
  // For an address that nothing else explains: the best guess, from a perf map for one.
  std::optional<Hit> guess(uint32_t pid, uint64_t time, uint64_t address);

  // Comes before any other call.
  void start();
  // Adds the last warnings, and returns the names of the logs that were read.
  std::vector<std::string> finish();

 private:
  struct ProcessLogs {
    std::vector<CodeTimeline*> timelines;
    bool has_named_log = false;
    bool sought_logs = false;
  };

  ProcessLogs& logs_of(uint32_t pid);
  CodeTimeline& add(CodeLog log);
  bool is_gc_marker(const std::string& file) const;
  void pass_gc_marker(uint32_t pid);
  // simpleperf copies a process's perf map into the recording. False if it has none.
  bool adopt_recorded_map(uint32_t pid);
  // False if the log is in neither place.
  bool discover(uint32_t pid, const fs::path& file, CodeLog (*read)(const InputFile&));

  const AttributionOptions& options_;
  const perf::Metadata& metadata_;
  std::vector<std::string>& warnings_;
  std::vector<CodeLog> waiting_;
  std::deque<CodeTimeline> timelines_;
  size_t named_count_ = 0;
  std::unordered_set<const CodeTimeline*> matched_;  // named logs whose process has been seen
  std::unordered_map<uint32_t, ProcessLogs> by_process_;
  std::unordered_map<std::string, CodeTimeline*> discovered_;
  std::optional<uint32_t> v8_pid_;
  uint64_t gc_markers_ = 0;
};

}  // namespace deoptcheck::profile::code
