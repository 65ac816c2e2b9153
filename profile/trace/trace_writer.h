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

// The times that a file holds: both in version 3, one in version 2.
enum class RecordClocks : uint8_t { kDual, kWall, kCpu };

// Everything in a trace but its records.
struct TraceSummary {
  RecordClocks clocks = RecordClocks::kDual;
  bool overflowed = false;
  uint64_t start_micros = 0;
  uint64_t elapsed_micros = 0;
  std::vector<std::pair<std::string, std::string>> extra_keys;
  std::vector<TraceThread> threads;
  std::vector<const TraceMethod*> methods;
};

constexpr size_t kTraceHeaderBytes = 32;
constexpr size_t kTraceRecordBytes = 14;

constexpr size_t record_bytes(RecordClocks clocks) {
  return clocks == RecordClocks::kDual ? kTraceRecordBytes : kTraceRecordBytes - 4;
}

// The bytes of an Android method trace: its front, then its records.
std::string encode_trace(const TraceSummary& summary, std::span<const TraceRecord> records);
std::string encode_trace_front(const TraceSummary& summary, uint64_t record_count);
void append_records(std::string& bytes, RecordClocks clocks, std::span<const TraceRecord> records);

// A streaming trace is a header, records mixed with definitions that precede their use, and an end.
std::string encode_stream_header(const TraceSummary& summary);
std::string encode_stream_definition(const TraceThread& thread);
std::string encode_stream_definition(const TraceMethod& method);
std::string encode_stream_end(const TraceSummary& summary, uint64_t record_count);

}  // namespace deoptcheck::profile
