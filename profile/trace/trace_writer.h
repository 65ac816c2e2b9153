#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace deoptcheck::profile {

enum class TraceAction : uint8_t { kEntry = 0, kExit = 1, kUnwind = 2 };

struct TraceRecord {
  uint16_t thread;
  TraceAction action;
  uint32_t method;  // an index into the method table
  uint32_t cpu_micros;
  uint32_t wall_micros;
};

struct TraceMethod {
  uint32_t index;
  std::string class_name;  // with dots
  std::string name;
  std::string descriptor;
  std::string source_file;
};

struct TraceThread {
  uint16_t id;
  std::string name;
};

// Everything in a trace but its records.
struct TraceSummary {
  bool overflowed = false;
  uint64_t start_micros = 0;
  uint64_t elapsed_micros = 0;
  std::vector<std::pair<std::string, std::string>> extra_keys;
  std::vector<TraceThread> threads;
  std::vector<const TraceMethod*> methods;
};

constexpr size_t kTraceHeaderBytes = 32;
constexpr size_t kTraceRecordBytes = 14;

// The bytes of an Android method trace, version 3.
std::string encode_trace(const TraceSummary& summary, std::span<const TraceRecord> records);

}  // namespace deoptcheck::profile
