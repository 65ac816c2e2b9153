#include "profile/trace/trace_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace deoptcheck::profile {
namespace {

enum class StreamOpcode : char { kMethod = 1, kThread = 2, kSummary = 3 };

// The text part has no escapes, so a name must not hold its separators. The limit keeps a whole
// line within the 16-bit length of a streamed definition.
std::string table_field(std::string_view whole) {
  std::string name(whole.substr(0, 16000));
  std::ranges::replace_if(
      name, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; }, ' ');
  return name;
}

template <size_t kBytes>
char* put_little_endian(char* out, uint64_t value) {
  static_assert(std::endian::native == std::endian::little);
  std::memcpy(out, &value, kBytes);
  return out + kBytes;
}

int version_for(RecordClocks clocks) { return clocks == RecordClocks::kDual ? 3 : 2; }

std::string_view clock_key(RecordClocks clocks) {
  if (clocks == RecordClocks::kDual) return "dual";
  return clocks == RecordClocks::kWall ? "wall" : "thread-cpu";
}

std::string method_line(const TraceMethod& method) {
  return fmt::format("{:#x}\t{}\t{}\t{}\t{}\n", method.index << 2, table_field(method.class_name),
                     table_field(method.name), table_field(method.descriptor),
                     table_field(method.source_file));
}

std::string encode_text_part(const TraceSummary& summary, uint64_t record_count) {
  std::string text = fmt::format(
      "*version\n{}\ndata-file-overflow={}\nclock={}\nelapsed-time-usec={}\n"
      "num-method-calls={}\n",
      version_for(summary.clocks), summary.overflowed, clock_key(summary.clocks),
      summary.elapsed_micros, record_count);
  const auto out = std::back_inserter(text);
  for (const auto& [key, value] : summary.extra_keys) fmt::format_to(out, "{}={}\n", key, value);
  text += "*threads\n";
  for (const TraceThread& thread : summary.threads) {
    fmt::format_to(out, "{}\t{}\n", thread.id, table_field(thread.name));
  }
  text += "*methods\n";
  for (const TraceMethod* method : summary.methods) text += method_line(*method);
  return text + "*end\n";
}

std::string encode_binary_header(const TraceSummary& summary, int streaming_bits) {
  std::string bytes(kTraceHeaderBytes, '\0');
  char* out = std::copy_n("SLOW", 4, bytes.data());
  out = put_little_endian<2>(out, version_for(summary.clocks) | streaming_bits);
  out = put_little_endian<2>(out, kTraceHeaderBytes);
  out = put_little_endian<8>(out, summary.start_micros);
  if (summary.clocks == RecordClocks::kDual) put_little_endian<2>(out, kTraceRecordBytes);
  return bytes;
}

// `fields` are the numbers between the opcode and the text.
template <size_t kFieldBytes>
std::string stream_entry(StreamOpcode opcode, uint64_t fields, const std::string& text) {
  std::string bytes(3 + kFieldBytes, '\0');
  bytes[2] = static_cast<char>(opcode);
  put_little_endian<kFieldBytes>(&bytes[3], fields);
  return bytes + text;
}

}  // namespace

std::string encode_trace(const TraceSummary& summary, std::span<const TraceRecord> records) {
  std::string bytes = encode_trace_front(summary, records.size());
  append_records(bytes, summary.clocks, records);
  return bytes;
}

std::string encode_trace_front(const TraceSummary& summary, uint64_t record_count) {
  return encode_text_part(summary, record_count) + encode_binary_header(summary, 0);
}

void append_records(std::string& bytes, RecordClocks clocks, std::span<const TraceRecord> records) {
  const size_t start = bytes.size();
  bytes.resize(start + records.size() * record_bytes(clocks));
  char* out = &bytes[start];
  for (const TraceRecord& record : records) {
    out = put_little_endian<2>(out, record.thread);
    out = put_little_endian<4>(out, record.method << 2 | static_cast<uint32_t>(record.action));
    if (clocks != RecordClocks::kWall) out = put_little_endian<4>(out, record.cpu_micros);
    if (clocks != RecordClocks::kCpu) out = put_little_endian<4>(out, record.wall_micros);
  }
}

std::string encode_stream_header(const TraceSummary& summary) {
  return encode_binary_header(summary, 0xF0);
}

std::string encode_stream_definition(const TraceThread& thread) {
  const std::string name = table_field(thread.name);
  return stream_entry<4>(StreamOpcode::kThread, thread.id | name.size() << 16, name);
}

std::string encode_stream_definition(const TraceMethod& method) {
  const std::string line = method_line(method);
  return stream_entry<2>(StreamOpcode::kMethod, line.size(), line);
}

std::string encode_stream_end(const TraceSummary& summary, uint64_t record_count) {
  const std::string text = encode_text_part(summary, record_count);
  return stream_entry<4>(StreamOpcode::kSummary, text.size(), text);
}

}  // namespace deoptcheck::profile
