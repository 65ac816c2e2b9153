#include <fmt/format.h>

#include <unordered_map>

#include "profile/trace/event_fields.h"
#include "profile/trace/event_packets.h"
#include "profile/trace/first_methods.h"
#include "profile/trace/little_endian.h"
#include "profile/trace/packet_reader.h"
#include "profile/trace/text_part.h"
#include "profile/trace/wrapping_clock.h"

namespace deoptcheck::profile {
namespace {

// A packet has a thread at byte 1, a method at 5, the CPU and wall times that are in use from 13,
// and then the low 16 bits of the length of its other events.
class FirstEventPackets : public EventPackets {
 public:
  FirstEventPackets(PacketStream stream, uint64_t start_micros) : stream_(stream) {
    stream.info.start_nanos = start_micros * 1000;
  }

  bool read() override {
    InputFile& input = stream_.input;
    const bool two_clocks = stream_.info.two_clocks;
    packet_start_ = input.offset();
    const size_t header_size = kTimesAt + (two_clocks ? 8 : 4) + 2;
    const std::string_view header = input.peek(header_size);
    if (header.size() < header_size) return false;
    const uint32_t thread = little_endian_at<4>(header, 1);
    uint64_t method = little_endian_at<8>(header, 5);
    uint32_t cpu = little_endian_at<4>(header, kTimesAt);
    uint32_t wall = little_endian_at<4>(header, header_size - 6);
    const uint16_t short_length = little_endian_at<2>(header, header_size - 2);
    input.skip(header_size);
    if (clocks_.size() == kMaxTraceThreads) {
      input.fail(fmt::format("over the limit of {} threads", kMaxTraceThreads));
    }
    WrappingClocks& clocks = clocks_[thread];

    for (const uint64_t start = input.offset();;) {
      add({method, clocks.cpu.nanos(cpu), clocks.wall.nanos(wall), thread, {}});
      const uint64_t length = input.offset() - start;
      if (static_cast<uint16_t>(length) == short_length && packet_follows()) return true;

      EventFields fields(input, EventFields::kLongestEvent);
      const uint64_t method_step = fields.take_signed();
      const uint64_t wall_step = fields.take_unsigned();
      cpu += two_clocks ? fields.take_unsigned() : wall_step;
      if (!fields.finish()) {
        // Past the stated length, only a known method shows that these still were events.
        if (fields.file_ends_early() && (length < short_length || is_defined(method))) return false;
        refuse_events(input, packet_start_);
      }
      method += method_step;
      wall += wall_step;
    }
  }

  void finish(bool /*has_summary*/) override {
    if (first_methods_.are_all_undefined(stream_.info)) refuse_events(stream_.input, packet_start_);
  }

 private:
  static constexpr size_t kTimesAt = 13;
  static constexpr uint64_t kHighestKernelThreadId = uint64_t{1} << 22;

  bool is_defined(uint64_t word) const {
    return stream_.info.methods.contains(word & ~kActionBits);
  }

  // The event's method still holds its action.
  void add(TraceEvent event) {
    const uint64_t action = event.method & kActionBits;
    if (action == kActionBits) refuse_events(stream_.input, packet_start_);
    event.method -= action;
    event.action = static_cast<TraceAction>(action);
    first_methods_.add(event.method);
    stream_.events.add(event);
  }

  // Whether a packet, or the end of the file, comes next rather than 64 KiB more of events.
  bool packet_follows() const {
    if (stream_.input.has_only_blanks_left()) return true;
    constexpr size_t kLookAhead = 4096;
    std::string_view bytes = stream_.input.peek(kLookAhead).substr(0, kLookAhead);
    uint64_t new_thread = 0;
    // Events may look like a thread's packet, so what follows one decides.
    while (bytes.size() >= kThreadPacketHeader && type_of(bytes) == PacketType::kThread) {
      new_thread = little_endian_at<4>(bytes, 1);
      const size_t size = kThreadPacketHeader + little_endian_at<2>(bytes, 5);
      if (new_thread == 0 || new_thread > kHighestKernelThreadId || size > kLookAhead) return false;
      bytes.remove_prefix(std::min(size, bytes.size()));
    }
    if (bytes.empty()) return true;
    switch (type_of(bytes)) {
      case PacketType::kThread:
        return true;
      case PacketType::kMethod:
        return bytes.size() <= kMethodPacketHeader || starts_with_method_packet(bytes);
      case PacketType::kEvents: {
        if (bytes.size() < kTimesAt) return true;
        const uint32_t thread = little_endian_at<4>(bytes, 1);
        return (thread != 0 && thread == new_thread) || clocks_.contains(thread) ||
               stream_.info.threads.contains(thread) || is_defined(little_endian_at<8>(bytes, 5));
      }
      case PacketType::kSummary: {
        constexpr std::string_view kStart = "*version\n";
        bytes.remove_prefix(std::min(kSummaryPacketHeader, bytes.size()));
        return kStart.starts_with(bytes.substr(0, kStart.size()));
      }
    }
    return false;
  }

  static PacketType type_of(std::string_view bytes) { return static_cast<PacketType>(bytes[0]); }

  PacketStream stream_;
  uint64_t packet_start_ = 0;
  std::unordered_map<uint32_t, WrappingClocks> clocks_;
  FirstMethods first_methods_;
};

}  // namespace

std::unique_ptr<EventPackets> first_event_packets(PacketStream stream, uint64_t start_micros) {
  return std::make_unique<FirstEventPackets>(stream, start_micros);
}

}  // namespace deoptcheck::profile
