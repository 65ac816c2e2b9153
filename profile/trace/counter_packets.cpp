#include <fmt/format.h>

#include <unordered_map>

#include "profile/trace/counted_packet.h"
#include "profile/trace/text_part.h"

namespace deoptcheck::profile {
namespace {

// Stands for the method of an exit whose entry came before the trace.
constexpr uint64_t kEarlierFrame = ~kActionBits;

class CounterPackets : public CountedPackets {
 public:
  CounterPackets(PacketStream stream, TickCounter counter)
      : CountedPackets(stream), counter_(counter) {}

  void finish(bool /*has_summary*/) override {
    if (has_earlier_frames_) {
      stream_.info.methods.try_emplace(kEarlierFrame, Frame{"<unknown>", "<entered-earlier>"});
    }
  }

 private:
  void begin(const CountedPacket& packet, bool /*may_go_on*/) override {
    if (stacks_.size() == kMaxTraceThreads) refuse_past(kMaxTraceThreads, "threads");
    stack_ = &stacks_[packet.thread];
    time_ = cpu_ = method_ = 0;
  }

  void take(EventFields& fields) override {
    time_ += fields.take_signed();
    if (stream_.info.two_clocks) cpu_ += fields.take_unsigned();
    if ((time_ & kActionBits) == 0) method_ += fields.take_signed();
  }

  void add_event() override {
    const TraceAction action = action_in(time_);
    const uint64_t method = action == TraceAction::kEntry ? enter() : leave();
    const uint64_t time = nanos_since_start();
    stream_.events.add({method, stream_.info.two_clocks ? cpu_ : time, time, thread_, action});
  }

  uint64_t enter() {
    if (++open_calls_ > kMaxOpenCalls) refuse_past(kMaxOpenCalls, "open calls");
    return stack_->emplace_back(method_);
  }

  uint64_t leave() {
    if (stack_->empty()) {
      has_earlier_frames_ = true;
      return kEarlierFrame;
    }
    const uint64_t method = stack_->back();
    stack_->pop_back();
    --open_calls_;
    return method;
  }

  uint64_t nanos_since_start() const {
    // With the CPU clock alone, ART writes its nanoseconds, and 1 for the frequency.
    const bool is_nanos = counter_.ticks_per_second == 1;
    if (is_nanos && !stream_.info.two_clocks) return time_ >> 2;
    const uint64_t per_second = is_nanos ? kNanosPerSecond : counter_.ticks_per_second;
    // The action has pushed the counter's two highest bits out.
    const int64_t ticks = static_cast<int64_t>(time_ - (counter_.at_start << 2)) >> 2;
    if (ticks >= 0) {
      return ticks / per_second * kNanosPerSecond +
             ticks % per_second * kNanosPerSecond / per_second;
    }
    // The counters of two processors may differ a little.
    if (static_cast<uint64_t>(-ticks) > per_second / 1000) refuse();
    return 0;
  }

  [[noreturn]] void refuse_past(size_t limit, std::string_view things) const {
    stream_.input.fail(fmt::format("over the limit of {} {}", limit, things));
  }

  static constexpr uint64_t kNanosPerSecond = 1'000'000'000;

  TickCounter counter_;
  uint64_t time_ = 0;  // with the action
  uint64_t cpu_ = 0;
  uint64_t method_ = 0;
  std::unordered_map<uint32_t, std::vector<uint64_t>> stacks_;
  std::vector<uint64_t>* stack_ = nullptr;
  size_t open_calls_ = 0;
  bool has_earlier_frames_ = false;
};

}  // namespace

std::unique_ptr<EventPackets> counter_packets(PacketStream stream, TickCounter counter) {
  return std::make_unique<CounterPackets>(stream, counter);
}

}  // namespace deoptcheck::profile
