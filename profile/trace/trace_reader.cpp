#include "profile/trace/trace_reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "profile/trace/little_endian.h"
#include "profile/trace/packet_reader.h"
#include "profile/trace/record_reader.h"
#include "profile/trace/text_part.h"
#include "support/numbers.h"

namespace deoptcheck::profile {
namespace {

constexpr int kStreamingBits = 0xF0;

bool has_packets(const TraceInfo& info) { return info.version >= 4; }

void read_version(InputFile& input, bool follows_text, TraceInfo& info) {
  const std::string_view header = input.peek(6);
  const uint64_t start = input.offset();
  if (header.size() < 6) input.fail("it is cut short in its binary header, before any record");
  if (!header.starts_with("SLOW")) input.fail_at_byte(start, "expected SLOW, the binary header");
  const int version = static_cast<int>(little_endian_at<2>(header, 4));
  info.streaming = (version & kStreamingBits) == kStreamingBits;
  info.version = info.streaming ? version - kStreamingBits : version;
  info.two_clocks = info.version == 3 || info.version == 5;
  if (info.version < (info.streaming ? 2 : 1) || info.version > 5) {
    input.fail_at_byte(
        start + 4,
        fmt::format("the binary header is damaged, or its version, {:#x}, is unknown", version));
  }
  // Android 15.0 puts the text before the packets, and later releases after them.
  const bool may_be_either = has_packets(info) && !info.streaming;
  if (!may_be_either && follows_text == info.streaming) {
    input.fail_at_byte(start, fmt::format("version {:#x} {} a text part before its header", version,
                                          follows_text ? "cannot have" : "needs"));
  }
}

// Leaves the input at the first record. Returns the size of a record.
size_t read_binary_header(InputFile& input, TraceInfo& info) {
  const uint64_t start = input.offset();
  std::string_view header = input.peek(kTraceHeaderBytes);
  const size_t size = header.size() < 8 ? kTraceHeaderBytes : little_endian_at<2>(header, 6);
  if (size < (info.version == 3 ? 18 : 16)) {
    input.fail_at_byte(start + 6, "the records start inside the header");
  }
  header = input.peek(size);
  if (header.size() < size) input.fail("it is cut short in its binary header, before any record");
  input.skip(size);
  info.start_nanos = little_endian_at<8>(header, 8) * 1000;
  if (info.version == 1) return 9;
  if (info.version == 2) return info.streaming ? streaming_v2_record_size(input) : 10;
  const size_t record_size = little_endian_at<2>(header, 16);
  if (record_size < kTraceRecordBytes) {
    input.fail_at_byte(start + 16, fmt::format("a record of {} bytes is too small", record_size));
  }
  return record_size;
}

// Android 6 and 7 write the text part of a streaming trace to NAME.sec.
bool read_side_file(const fs::path& trace, TraceInfo& info) {
  const fs::path path = trace.string() + ".sec";
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return false;
  InputFile side(path);
  return read_text_part(side, info);
}

// The table has whole kernel ids, where records have only the low bits.
void cut_thread_ids(TraceInfo& info) {
  const uint32_t mask = info.version == 1 ? 0xFF : 0xFFFF;
  while (!info.threads.empty() && info.threads.rbegin()->first > mask) {
    auto thread = info.threads.extract(std::prev(info.threads.end()));
    thread.key() &= mask;
    info.threads.insert(std::move(thread));
  }
}

BodyEnd read_fixed_records(InputFile& input, TraceInfo& info, EventBatcher& events,
                           bool& has_text) {
  const BodyEnd end = read_records(input, read_binary_header(input, info), info, events);
  if (end == BodyEnd::kSummary) {
    has_text = read_text_part(input, info);
  } else if (!has_text) {
    has_text = read_side_file(input.path(), info);
  }
  cut_thread_ids(info);
  return end;
}

void note_losses(BodyEnd end, bool has_text, TraceInfo& info) {
  const auto promised = parse_whole<uint64_t>(info.key("num-method-calls").value_or(""));
  std::string loss;
  if (promised > info.records) {
    loss = fmt::format("it has {} of its {} records", info.records, *promised);
  } else if (end == BodyEnd::kCutShort) {
    loss = fmt::format("it ends in the middle of an entry, after {} records", info.records);
  } else if (!has_text) {
    loss = fmt::format("it ends after {} records, without its whole summary", info.records);
  }
  info.truncated = !loss.empty();
  if (info.truncated) info.warnings.push_back("the trace is truncated: " + loss);
  if (promised && *promised < info.records) {
    info.warnings.push_back(
        fmt::format("the trace has {} records, but says that it has {}", info.records, *promised));
  }
  if (info.overflowed()) {
    info.warnings.emplace_back("the trace's buffer overflowed, so its later calls are missing");
  }
}

}  // namespace

TraceInfo read_trace(InputFile& input, const EventSink& sink, PacketUnit assumed) {
  TraceInfo info;
  info.packet_unit = assumed;
  read_leading_methods(input, info);
  bool has_text = input.peek(1).starts_with('*');
  if (has_text && !read_text_part(input, info)) {
    input.fail("it is cut short in its text part, before any record");
  }
  read_version(input, has_text, info);

  EventBatcher events(sink);
  const BodyEnd end = has_packets(info) ? read_packets({input, info, events}, has_text)
                                        : read_fixed_records(input, info, events, has_text);
  events.flush();
  info.records = events.count();

  std::ranges::stable_sort(info.deopts, {}, &DeoptMarker::wall_nanos);
  note_losses(end, has_text, info);
  return info;
}

}  // namespace deoptcheck::profile
