#include <fmt/format.h>

#include <unordered_map>

#include "profile/trace/counted_packet.h"
#include "profile/trace/first_methods.h"
#include "profile/trace/text_part.h"
#include "profile/trace/wrapping_clock.h"

namespace deoptcheck::profile {
namespace {

class DifferencePackets : public CountedPackets {
 public:
  DifferencePackets(PacketStream stream, uint64_t start_time)
      : CountedPackets(stream), start_time_(start_time) {}

  void finish(bool has_summary) override {
    TraceInfo& info = stream_.info;
    // ART wrote counter ticks for a while before its header named the counter. Read as this
    // layout, those ticks are methods.
    if (first_methods_.are_all_undefined(info)) {
      stream_.input.fail(
          "its events name none of its methods: it is damaged, or has the counter ticks of ART "
          "after Android 16 though its header names no counter");
    }
    info.packet_unit = has_summary ? unit_by_summary() : unit_by_steps();
    info.start_nanos = start_time_ * (counts_micros() ? 1000 : 1);
  }

 private:
  bool counts_micros() const { return stream_.info.packet_unit == PacketUnit::kMicroseconds; }
  bool is_defined(uint64_t word) const {
    return stream_.info.methods.contains(word & ~kActionBits);
  }

  // ART does not start its differences again in the rest of a block that it has split.
  void begin(const CountedPacket& packet, bool may_go_on) override {
    const uint64_t first = EventFields(stream_.input, packet.length).take_signed();
    is_first_ = !may_go_on || is_defined(first) || !is_defined(method_ + first);
    if (is_first_) method_ = wall_ = cpu_ = 0;
    if (!counts_micros()) return;
    if (clocks_.size() == kMaxTraceThreads) {
      stream_.input.fail(fmt::format("over the limit of {} threads", kMaxTraceThreads));
    }
    thread_clocks_ = &clocks_[packet.thread];
  }

  void take(EventFields& fields) override {
    method_ += fields.take_signed();
    step_ = fields.take_unsigned();
    wall_ += step_;
    cpu_ += stream_.info.two_clocks ? fields.take_unsigned() : step_;
  }

  void add_event() override {
    if (!std::exchange(is_first_, false) && step_ != 0) {
      shortest_step_ = std::min(shortest_step_, step_);
      ++steps_;
    }
    TraceEvent event{method_ & ~kActionBits, cpu_, wall_, thread_, action_in(method_)};
    if (counts_micros()) {
      event.cpu_nanos = thread_clocks_->cpu.nanos(cpu_);
      event.wall_nanos = thread_clocks_->wall.nanos(wall_);
    }
    first_methods_.add(event.method);
    stream_.events.add(event);
  }

  PacketUnit unit_by_summary() const {
    const TraceInfo& info = stream_.info;
    return info.key("elapsed-time-usec") && !info.key("elapsed-time-nsec")
               ? PacketUnit::kMicroseconds
               : PacketUnit::kNanoseconds;
  }

  // No traced call takes under 10 ns, and no run of a thousand events lacks one under 10 µs.
  PacketUnit unit_by_steps() const {
    if (shortest_step_ < 10) return PacketUnit::kMicroseconds;
    if (shortest_step_ >= 1000 || steps_ >= 1000) return PacketUnit::kNanoseconds;
    stream_.input.fail(
        "it is truncated, and without its summary its few events do not tell Android 15's "
        "microseconds from Android 16's nanoseconds");
  }

  uint64_t start_time_;
  uint64_t method_ = 0;  // with the action
  uint64_t wall_ = 0;
  uint64_t cpu_ = 0;
  uint64_t step_ = 0;  // of the first clock
  bool is_first_ = true;
  FirstMethods first_methods_;
  uint64_t shortest_step_ = UINT64_MAX;
  uint64_t steps_ = 0;
  std::unordered_map<uint32_t, WrappingClocks> clocks_;
  WrappingClocks* thread_clocks_ = nullptr;
};

}  // namespace

std::unique_ptr<EventPackets> difference_packets(PacketStream stream, uint64_t start_time) {
  return std::make_unique<DifferencePackets>(stream, start_time);
}

}  // namespace deoptcheck::profile
