#pragma once

#include <memory>

#include "profile/trace/input_file.h"
#include "profile/trace/trace_event.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

enum class PacketType : uint8_t { kThread = 0, kMethod = 1, kEvents = 2, kSummary = 3 };

constexpr uint64_t kActionBits = 3;
// The bytes before a packet's text. The last two are its length.
constexpr size_t kThreadPacketHeader = 7;
constexpr size_t kMethodPacketHeader = 11;
constexpr size_t kSummaryPacketHeader = 3;

// What the packets of one trace are read from, and into.
struct PacketStream {
  InputFile& input;
  TraceInfo& info;
  EventBatcher& events;
};

// The part of versions 4 and 5 that ART has changed from release to release, under the same
// numbers.
class EventPackets {
 public:
  virtual ~EventPackets() = default;

  // Reads the packet of events that comes next. False if the file ends inside it.
  virtual bool read() = 0;
  // After the last packet, and the summary if there is one: completes the TraceInfo, or refuses a
  // trace that turns out to have another layout.
  virtual void finish(bool has_summary) = 0;
};

// Android 15.0: the first event in full, then differences, in microseconds.
std::unique_ptr<EventPackets> first_event_packets(PacketStream stream, uint64_t start_micros);

// Later in Android 15, and in 16: a count and a length, then differences, in the TraceInfo's
// packet_unit.
std::unique_ptr<EventPackets> difference_packets(PacketStream stream, uint64_t start_time);

struct TickCounter {
  uint64_t at_start;
  uint64_t ticks_per_second;
};

// After Android 16: a count and a length, then a counter's ticks, and a method for entries alone.
std::unique_ptr<EventPackets> counter_packets(PacketStream stream, TickCounter counter);

// Throws the InputError for events that fit no layout.
[[noreturn]] void refuse_events(const InputFile& input, uint64_t packet_start);

}  // namespace deoptcheck::profile
