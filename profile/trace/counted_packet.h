#pragma once

#include "profile/trace/event_fields.h"
#include "profile/trace/event_packets.h"
#include "profile/trace/little_endian.h"

namespace deoptcheck::profile {

// The header of a packet of events, in every release after Android 15.0.
struct CountedPacket {
  static constexpr size_t kHeaderBytes = 12;

  explicit CountedPacket(std::string_view header)
      : thread(little_endian_at<4>(header, 1)),
        count(little_endian_at<3>(header, 5)),
        length(little_endian_at<4>(header, 8)) {}

  // When ART splits a thread's block into packets, each count includes those before it.
  bool is_plausible(uint64_t previous_count = 0) const {
    const uint64_t fewest = count > previous_count ? count - previous_count : count;
    return length >= fewest && length <= count * EventFields::kLongestEvent;
  }

  uint32_t thread;
  uint64_t count;
  uint64_t length;
};

// Checks each packet's events against its count and length, and leaves their meaning to a subclass.
class CountedPackets : public EventPackets {
 public:
  bool read() final {
    InputFile& input = stream_.input;
    packet_start_ = input.offset();
    const std::string_view header = input.peek(CountedPacket::kHeaderBytes);
    if (header.size() < CountedPacket::kHeaderBytes) return false;
    const CountedPacket packet(header);
    // Checked first, or a header of another layout could pass for that of a packet cut short.
    if (!packet.is_plausible(previous_count_)) refuse();
    input.skip(CountedPacket::kHeaderBytes);

    const uint64_t end = input.offset() + packet.length;
    begin(packet, packet.count > previous_count_ && packet.thread == thread_);
    thread_ = packet.thread;
    uint64_t found = 0;
    for (; input.offset() < end; ++found) {
      EventFields fields(input, end - input.offset());
      take(fields);
      if (!fields.finish()) {
        if (fields.file_ends_early()) return false;
        refuse();
      }
      if (found == packet.count) refuse();
      add_event();
    }
    if (found != packet.count && found + previous_count_ != packet.count) refuse();
    previous_count_ = packet.count;
    return true;
  }

 protected:
  explicit CountedPackets(PacketStream stream) : stream_(stream) {}

  // The input is at the first event. `may_go_on` if the packet may be the rest of the last one.
  virtual void begin(const CountedPacket& packet, bool may_go_on) = 0;
  virtual void take(EventFields& fields) = 0;
  // For the fields that were taken last, once they have proved whole.
  virtual void add_event() = 0;

  TraceAction action_in(uint64_t word) const {
    if ((word & kActionBits) == kActionBits) refuse();
    return static_cast<TraceAction>(word & kActionBits);
  }
  [[noreturn]] void refuse() const { refuse_events(stream_.input, packet_start_); }

  PacketStream stream_;
  uint32_t thread_ = 0;

 private:
  uint64_t packet_start_ = 0;
  uint64_t previous_count_ = 0;
};

}  // namespace deoptcheck::profile
