#pragma once

#include <optional>
#include <string_view>

#include "profile/export/stack_profile.h"

// The kinds of line in hprof text. Each function takes a trimmed line, and gives nothing if the
// line is not well formed.
namespace deoptcheck::profile::hprof {

struct TraceHeading {
  uint64_t id;
  std::optional<uint64_t> thread;
};

struct TableHeading {
  uint64_t total;
  int64_t start_unix_nanos;  // 0 unless the date is in English
};

struct TableRow {
  uint64_t count;
  uint64_t trace;
};

std::optional<ProfileThread> parse_thread_start(std::string_view line);
std::optional<uint64_t> parse_thread_end(std::string_view line);
std::optional<TraceHeading> parse_trace_heading(std::string_view line);
std::optional<Frame> parse_frame(std::string_view line);
std::optional<TableHeading> parse_table_heading(std::string_view line);
std::optional<TableRow> parse_table_row(std::string_view line);

}  // namespace deoptcheck::profile::hprof
