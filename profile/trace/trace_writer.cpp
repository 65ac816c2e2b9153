#include "profile/trace/trace_writer.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck::profile {
namespace {

// The text part has no escapes, so a name must not hold its separators.
std::string table_field(std::string name) {
  std::ranges::replace_if(
      name, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; }, ' ');
  return name;
}

template <size_t kBytes>
char* put_little_endian(char* out, uint64_t value) {
  for (size_t i = 0; i < kBytes; ++i) *out++ = static_cast<char>(value >> (8 * i));
  return out;
}

std::string encode_text_part(const TraceSummary& summary, size_t record_count) {
  std::string text = fmt::format(
      "*version\n3\ndata-file-overflow={}\nclock=dual\nelapsed-time-usec={}\n"
      "num-method-calls={}\n",
      summary.overflowed, summary.elapsed_micros, record_count);
  const auto out = std::back_inserter(text);
  for (const auto& [key, value] : summary.extra_keys) fmt::format_to(out, "{}={}\n", key, value);
  text += "*threads\n";
  for (const TraceThread& thread : summary.threads) {
    fmt::format_to(out, "{}\t{}\n", thread.id, table_field(thread.name));
  }
  text += "*methods\n";
  for (const TraceMethod* method : summary.methods) {
    fmt::format_to(out, "{:#x}\t{}\t{}\t{}\t{}\n", method->index << 2,
                   table_field(method->class_name), table_field(method->name),
                   table_field(method->descriptor), table_field(method->source_file));
  }
  return text + "*end\n";
}

}  // namespace

std::string encode_trace(const TraceSummary& summary, std::span<const TraceRecord> records) {
  std::string bytes = encode_text_part(summary, records.size());
  const size_t header = bytes.size();
  bytes.resize(header + kTraceHeaderBytes + records.size() * kTraceRecordBytes);

  char* out = std::copy_n("SLOW", 4, &bytes[header]);
  out = put_little_endian<2>(out, 3);
  out = put_little_endian<2>(out, kTraceHeaderBytes);
  out = put_little_endian<8>(out, summary.start_micros);
  put_little_endian<2>(out, kTraceRecordBytes);

  out = &bytes[header + kTraceHeaderBytes];
  for (const TraceRecord& record : records) {
    out = put_little_endian<2>(out, record.thread);
    out = put_little_endian<4>(out, record.method << 2 | static_cast<uint32_t>(record.action));
    out = put_little_endian<4>(out, record.cpu_micros);
    out = put_little_endian<4>(out, record.wall_micros);
  }
  return bytes;
}

}  // namespace deoptcheck::profile
