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

// 2.5 GHz, and so high that ticks times 10^9 do not fit in 64 bits.
constexpr uint64_t kCounterAtStart = 400'000'000'000;
constexpr uint64_t kCounterFrequency = 2'500'000'000;

std::string differences(std::span<const TraceEvent> events, TraceEvent last, bool two_clocks,
                        bool in_micros) {
  const auto step = [&](uint64_t to, uint64_t from) {
    return unsigned_leb128(in_micros ? static_cast<uint32_t>(to / 1000 - from / 1000) : to - from);
  };
  std::string bytes;
  for (const TraceEvent& event : events) {
    bytes += signed_leb128(method_and_action(event) - method_and_action(last));
    if (two_clocks) bytes += step(event.wall_nanos, last.wall_nanos);
    bytes += step(event.cpu_nanos, last.cpu_nanos);
    last = event;
  }
  return bytes;
}

std::string counter_differences(std::span<const TraceEvent> events, bool two_clocks) {
  std::string bytes;
  uint64_t time = 0;
  uint64_t cpu = 0;
  uint64_t method = 0;
  for (const TraceEvent& event : events) {
    const uint64_t ticks =
        two_clocks ? kCounterAtStart + event.wall_nanos * 5 / 2 : event.cpu_nanos;
    const uint64_t word = ticks << 2 | static_cast<uint64_t>(event.action);
    bytes += signed_leb128(word - std::exchange(time, word));
    if (two_clocks) bytes += unsigned_leb128(event.cpu_nanos - std::exchange(cpu, event.cpu_nanos));
    if (event.action != TraceAction::kEntry) continue;
    bytes += signed_leb128(event.method - std::exchange(method, event.method));
  }
  return bytes;
}

std::string events_packet(std::span<const TraceEvent> events, Packets packets, bool two_clocks) {
  const TraceEvent& first = events.front();
  const std::string start = '\2' + bytes_of<4>(first.thread);
  if (packets <= Packets::kAndroid15) {
    const std::string body = differences(events.subspan(1), first, two_clocks, true);
    return start + bytes_of<8>(method_and_action(first)) + bytes_of<4>(first.cpu_nanos / 1000) +
           (two_clocks ? bytes_of<4>(first.wall_nanos / 1000) : "") + counted_text(body);
  }
  const std::string body =
      packets == Packets::kCounter
          ? counter_differences(events, two_clocks)
          : differences(events, {}, two_clocks, packets == Packets::kAndroid15Qpr);
  return start + bytes_of<3>(events.size()) + bytes_of<4>(body.size()) + body;
}

std::string encode_packets(const Trace& trace, int version, Layout layout) {
  const bool two_clocks = has_two_clocks(layout);
  const bool in_micros = trace.packets <= Packets::kAndroid15Qpr;
  std::string header =
      "SLOW" + bytes_of<2>(version) + bytes_of<8>(in_micros ? 7'000'000 : 7'000'000'000);
  if (trace.packets == Packets::kCounter) {
    header += bytes_of<8>(kCounterAtStart) + bytes_of<8>(two_clocks ? kCounterFrequency : 1);
  }
  std::string threads;
  for (const auto& [id, name] : trace.threads) {
    threads += '\0' + bytes_of<4>(id) + counted_text(name);
  }
  std::string methods;
  for (const auto& [id, fields] : trace.methods) {
    methods += '\1' + bytes_of<8>(id) + counted_text(fields + '\n');
  }
  std::string events;
  for (auto first = trace.events.begin(), next = first; first != trace.events.end(); first = next) {
    while (next != trace.events.end() && next->thread == first->thread) ++next;
    events += events_packet({first, next}, trace.packets, two_clocks);
  }
  const std::string text = version_section(trace, version, layout) +
                           (in_micros ? "elapsed-time-usec=1\n" : "") + "*end\n";
  if (trace.packets == Packets::kAndroid15Plain) return methods + text + padded(header) + events;
  return padded(header) + threads + methods + events + '\3' + counted_text(text);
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
