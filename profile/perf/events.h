#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace deoptcheck::profile::perf {

// The process to which a recording gives the kernel's mappings.
constexpr uint32_t kKernelPid = UINT32_MAX;

struct CodeAddress {
  uint64_t value = 0;
  bool in_kernel = false;

  bool operator==(const CodeAddress&) const = default;
};

struct Sample {
  uint32_t pid = 0;
  uint32_t tid = 0;
  uint32_t counter = 0;  // an index into Metadata::counters
  CodeAddress address = {};
  // Innermost first. Each lies inside the instruction that made the call or was interrupted.
  std::vector<CodeAddress> callers = {};
};

struct Mapping {
  uint32_t pid = 0;
  uint64_t start = 0;
  uint64_t size = 0;
  uint64_t file_offset = 0;
  std::string file = {};
  std::string build_id = {};
  bool is_jit_symbol_file = false;  // simpleperf's stand-in for code that ART compiled
};

struct ThreadName {
  uint32_t pid = 0;
  uint32_t tid = 0;
  std::string name = {};
  bool by_exec = false;
};

// A new process, or a new thread if the two pids are equal.
struct Fork {
  uint32_t pid = 0;
  uint32_t parent_pid = 0;
  uint32_t tid = 0;
  uint32_t parent_tid = 0;
};

struct Event {
  uint64_t time = 0;
  std::variant<Sample, Mapping, ThreadName, Fork> what;
};

}  // namespace deoptcheck::profile::perf
