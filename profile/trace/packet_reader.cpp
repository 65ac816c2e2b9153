#include "profile/trace/packet_reader.h"

#include <fmt/format.h>

#include "profile/trace/little_endian.h"
#include "profile/trace/text_part.h"

namespace deoptcheck::profile {
namespace {

enum class PacketType : uint8_t { kThread = 0, kMethod = 1, kEvents = 2, kSummary = 3 };

constexpr size_t kLongestLeb128 = 10;

// Takes one number from the front of `bytes`. Nothing if it is cut short or too long.
std::optional<uint64_t> take_leb128(std::string_view& bytes, bool is_signed) {
  uint64_t value = 0;
  for (size_t i = 0; i < std::min(bytes.size(), kLongestLeb128); ++i) {
    const auto byte = static_cast<uint8_t>(bytes[i]);
    value |= uint64_t{byte & 0x7FU} << (7 * i);
    if (byte >= 0x80) continue;
    if (is_signed && (byte & 0x40) != 0 && i + 1 < kLongestLeb128) {
      value |= UINT64_MAX << (7 * (i + 1));
    }
    bytes.remove_prefix(i + 1);
    return value;
  }
  return std::nullopt;
}

class PacketReader {
 public:
  PacketReader(InputFile& input, TraceInfo& info, EventBatcher& events)
      : input_(input), info_(info), events_(events), fields_(info.two_clocks ? 3 : 2) {}

  BodyEnd read() {
    while (!input_.peek(1).empty()) {
      packet_start_ = input_.offset();
      const auto type = static_cast<PacketType>(input_.peek(1)[0]);
      if (type == PacketType::kSummary) {
        return take(3) ? BodyEnd::kSummary : BodyEnd::kCutShort;
      }
      if (!read_packet(type)) return BodyEnd::kCutShort;
    }
    return BodyEnd::kEndOfFile;
  }

 private:
  std::optional<std::string_view> take(size_t size) {
    const std::string_view bytes = input_.peek(size);
    if (bytes.size() < size) return std::nullopt;
    input_.skip(size);
    return bytes.substr(0, size);
  }

  // Each read_ function is false if the file ends first.
  bool read_packet(PacketType type) {
    if (type == PacketType::kThread) return read_thread();
    if (type == PacketType::kMethod) return read_method();
    if (type == PacketType::kEvents) return read_events();
    input_.fail_at_byte(packet_start_,
                        fmt::format("unknown packet type {}", static_cast<int>(type)));
  }

  bool read_thread() {
    const auto header = take(7);
    if (!header) return false;
    const uint32_t id = little_endian_at<4>(*header, 1);
    const auto name = take(little_endian_at<2>(*header, 5));
    if (name) add_thread(input_, id, *name, info_);
    return name.has_value();
  }

  bool read_method() {
    const auto header = take(11);
    if (!header) return false;
    const uint64_t id = little_endian_at<8>(*header, 1);
    const auto fields = take(little_endian_at<2>(*header, 9));
    if (fields && !add_method(input_, id, *fields, info_)) {
      input_.fail_at_byte(packet_start_, "a method's definition lacks its class or name");
    }
    return fields.has_value();
  }

  bool read_events() {
    const auto header = take(12);
    if (!header) return false;
    const uint32_t thread = little_endian_at<4>(*header, 1);
    const uint64_t count = little_endian_at<3>(*header, 5);
    const uint64_t length = little_endian_at<4>(*header, 8);
    const size_t longest_event = fields_ * kLongestLeb128;
    // Checked first, or a header of another layout could pass for that of a packet cut short.
    const uint64_t fewest = count > previous_count_ ? count - previous_count_ : count;
    if (length < fewest * fields_ || length > count * longest_event) refuse_events();

    const uint64_t end = input_.offset() + length;
    std::array<uint64_t, 3> sums{};  // method and action, then the clocks: wall before CPU
    uint64_t found = 0;
    for (; input_.offset() < end; ++found) {
      const std::string_view next = input_.peek(longest_event).substr(0, end - input_.offset());
      std::string_view rest = next;
      for (size_t i = 0; i < fields_; ++i) {
        const std::optional<uint64_t> difference = take_leb128(rest, /*is_signed=*/i == 0);
        if (!difference) {
          if (next.size() < std::min<uint64_t>(longest_event, end - input_.offset())) return false;
          refuse_events();
        }
        sums[i] += *difference;
      }
      if ((sums[0] & 3) == 3 || found == count) refuse_events();
      input_.skip(next.size() - rest.size());
      events_.add({sums[0] & ~uint64_t{3}, sums[fields_ - 1], sums[1], thread,
                   static_cast<TraceAction>(sums[0] & 3)});
    }
    // When ART splits a thread's block into packets, each count includes those before it.
    if (found != count && found + previous_count_ != count) refuse_events();
    previous_count_ = count;
    return true;
  }

  [[noreturn]] void refuse_events() const {
    input_.fail_at_byte(packet_start_,
                        "a packet's events do not fit its count and length: the trace is damaged, "
                        "or has Android 15's layout of this version, which is not supported");
  }

  InputFile& input_;
  TraceInfo& info_;
  EventBatcher& events_;
  size_t fields_;
  uint64_t packet_start_ = 0;
  uint64_t previous_count_ = 0;
};

}  // namespace

BodyEnd read_packets(InputFile& input, TraceInfo& info, EventBatcher& events) {
  return PacketReader(input, info, events).read();
}

}  // namespace deoptcheck::profile
