#include "sample_trace.h"

namespace deoptcheck::profile::sample {
namespace {

uint64_t method_and_action(const TraceEvent& event) {
  return event.method | static_cast<uint64_t>(event.action);
}

std::string padded(std::string header) {
  header.resize(32);
  return header;
}

std::string fixed_header(int version, size_t record_size) {
  return padded("SLOW" + bytes_of<2>(version) + bytes_of<2>(32) + bytes_of<8>(7'000'000) +
                bytes_of<2>(record_size));
}

std::string fixed_record(const TraceEvent& event, Layout layout) {
  return (layout == Layout::k1 ? bytes_of<1>(event.thread) : bytes_of<2>(event.thread)) +
         bytes_of<4>(method_and_action(event)) + bytes_of<4>(event.cpu_nanos / 1000) +
         (has_two_clocks(layout) ? bytes_of<4>(event.wall_nanos / 1000) : "");
}

std::string method_line(uint64_t id, const std::string& fields) {
  return (id == 0 ? "0" : fmt::format("{:#x}", id)) + '\t' + fields + '\n';
}

std::string counted_text(const std::string& text) { return bytes_of<2>(text.size()) + text; }

std::string version_section(const Trace& trace, int version, Layout layout) {
  return fmt::format("*version\n{}\n{}clock={}\n", version, trace.keys,
                     has_two_clocks(layout) ? "dual" : "thread-cpu");
}

std::string encode_plain(const Trace& trace, int version, Layout layout) {
  std::string bytes = version_section(trace, version, layout) +
                      fmt::format("num-method-calls={}\n*threads\n", trace.events.size());
  for (const auto& [id, name] : trace.threads) bytes += fmt::format("{}\t{}\n", id, name);
  bytes += "*methods\n";
  for (const auto& [id, fields] : trace.methods) bytes += method_line(id, fields);
  bytes += "*end\n" + fixed_header(version, version == 3 ? 14 : 0);
  for (const TraceEvent& event : trace.events) bytes += fixed_record(event, layout);
  return bytes;
}

std::string encode_streaming(Trace trace, int version, Layout layout) {
  std::string bytes = fixed_header(0xF0 | version, version == 3 ? 14 : 10);
  for (const TraceEvent& event : trace.events) {
    if (const auto method = trace.methods.extract(event.method)) {
      bytes += bytes_of<3>(0x010000) + counted_text(method_line(method.key(), method.mapped()));
    }
    if (const auto thread = trace.threads.extract(event.thread)) {
      bytes += bytes_of<3>(0x020000) + bytes_of<2>(thread.key()) + counted_text(thread.mapped());
    }
    bytes += fixed_record(event, layout);
    if (layout == Layout::kStreaming2Padded) bytes += bytes_of<4>(event.wall_nanos);
  }
  const std::string text = version_section(trace, version, layout) + "*threads\n*methods\n*end\n";
  return bytes + bytes_of<3>(0x030000) + bytes_of<4>(text.size()) + text;
}

std::string unsigned_leb128(uint64_t value) {
  const auto low = static_cast<char>(value & 0x7F);
  return value < 0x80 ? std::string(1, low)
                      : static_cast<char>(low | 0x80) + unsigned_leb128(value >> 7);
}

std::string signed_leb128(int64_t value) {
  const auto low = static_cast<char>(value & 0x7F);
  return value >= -64 && value < 64 ? std::string(1, low)
                                    : static_cast<char>(low | 0x80) + signed_leb128(value >> 7);
}

std::string encode_packets(const Trace& trace, int version, Layout layout) {
  std::string bytes = padded("SLOW" + bytes_of<2>(version) + bytes_of<8>(7'000'000'000));
  for (const auto& [id, name] : trace.threads) bytes += '\0' + bytes_of<4>(id) + counted_text(name);
  for (const auto& [id, fields] : trace.methods) {
    bytes += '\1' + bytes_of<8>(id) + counted_text(fields + '\n');
  }
  for (size_t first = 0, next = 0; first < trace.events.size(); first = next) {
    const uint32_t thread = trace.events[first].thread;
    std::string body;
    for (TraceEvent last{}; next < trace.events.size() && trace.events[next].thread == thread;) {
      const TraceEvent& event = trace.events[next++];
      body += signed_leb128(method_and_action(event) - method_and_action(last));
      if (has_two_clocks(layout)) body += unsigned_leb128(event.wall_nanos - last.wall_nanos);
      body += unsigned_leb128(event.cpu_nanos - last.cpu_nanos);
      last = event;
    }
    bytes += '\2' + bytes_of<4>(thread) + bytes_of<3>(next - first) + bytes_of<4>(body.size());
    bytes += body;
  }
  return bytes + '\3' + counted_text(version_section(trace, version, layout) + "*end\n");
}

}  // namespace

std::string Trace::encode(Layout layout) const {
  switch (layout) {
    case Layout::k1:
      return encode_plain(*this, 1, layout);
    case Layout::k2:
      return encode_plain(*this, 2, layout);
    case Layout::k3:
      return encode_plain(*this, 3, layout);
    case Layout::kStreaming2:
    case Layout::kStreaming2Padded:
      return encode_streaming(*this, 2, layout);
    case Layout::kStreaming3:
      return encode_streaming(*this, 3, layout);
    case Layout::k4:
      return encode_packets(*this, 4, layout);
    case Layout::k5:
      break;
  }
  return encode_packets(*this, 5, layout);
}

std::vector<TraceEvent> random_calls(Random& random, size_t count) {
  std::vector<TraceEvent> events;
  std::array<std::vector<uint64_t>, 4> stacks;
  std::array<uint64_t, 4> times{};
  for (uint32_t thread = 1; events.size() < count;) {
    if (random.below(5) == 0) thread = 1 + random.below(3);
    std::vector<uint64_t>& stack = stacks[thread];
    const uint64_t time = times[thread] += random.below(4) == 0 ? 0 : random.below(300);
    if (stack.empty() || random.below(2) == 0) {
      events.push_back(enter(stack.emplace_back(4 * random.below(3)), time, thread));
    } else {
      events.push_back((random.below(6) == 0 ? unwind : leave)(stack.back(), time, thread));
      stack.pop_back();
    }
  }
  return events;
}

}  // namespace deoptcheck::profile::sample
