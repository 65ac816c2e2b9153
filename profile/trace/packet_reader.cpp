#include "profile/trace/packet_reader.h"

#include <fmt/format.h>

#include "profile/trace/counted_packet.h"
#include "profile/trace/text_part.h"

namespace deoptcheck::profile {
namespace {

bool is_text_byte(char letter) { return static_cast<uint8_t>(letter) >= ' ' || letter == '\t'; }

// A header and the text whose length ends it. Nothing if the file ends first.
std::optional<std::string_view> take_definition(InputFile& input, size_t header_size) {
  std::string_view bytes = input.peek(header_size);
  if (bytes.size() < header_size) return std::nullopt;
  const size_t size = header_size + little_endian_at<2>(bytes, header_size - 2);
  bytes = input.peek(size);
  if (bytes.size() < size) return std::nullopt;
  input.skip(size);
  return bytes.substr(0, size);
}

// Each read_ function is false if the file ends first.
bool read_thread_packet(InputFile& input, TraceInfo& info) {
  const auto packet = take_definition(input, kThreadPacketHeader);
  if (!packet) return false;
  add_thread(input, little_endian_at<4>(*packet, 1), packet->substr(kThreadPacketHeader), info);
  return true;
}

bool read_method_packet(InputFile& input, TraceInfo& info) {
  const uint64_t start = input.offset();
  // Android 14's ids have four bytes, so its text begins where no address has any.
  const std::string_view header = input.peek(kMethodPacketHeader);
  if (header.size() >= kMethodPacketHeader &&
      std::ranges::all_of(header.substr(7, 4), is_text_byte)) {
    input.fail_at_byte(start, "it has Android 14's layout of this version, which is not supported");
  }
  const auto packet = take_definition(input, kMethodPacketHeader);
  if (!packet) return false;
  if (!add_method(input, little_endian_at<8>(*packet, 1), packet->substr(kMethodPacketHeader),
                  info)) {
    input.fail_at_byte(start, "a method's definition lacks its class or name");
  }
  return true;
}

class PacketReader {
 public:
  explicit PacketReader(PacketStream stream) : stream_(stream), input_(stream.input) {
    const std::string_view header = input_.peek(kTraceHeaderBytes);
    if (header.size() < kTraceHeaderBytes) {
      input_.fail("it is cut short in its binary header, before any record");
    }
    start_time_ = stream.info.start_nanos = little_endian_at<8>(header, 6);
    const TickCounter counter{little_endian_at<8>(header, 14), little_endian_at<8>(header, 22)};
    if (counter.ticks_per_second != 0) {
      layout_ = counter_packets(stream, counter);
    } else if (counter.at_start != 0) {
      input_.fail_at_byte(input_.offset() + 22, "its header has a counter without a frequency");
    }
    input_.skip(kTraceHeaderBytes);
  }

  BodyEnd read(bool& has_text) {
    const BodyEnd end = read_body();
    if (end == BodyEnd::kSummary) has_text = read_text_part(input_, stream_.info);
    if (!layout_) layout_ = difference_packets(stream_, start_time_);
    layout_->finish(has_text);
    return end;
  }

 private:
  BodyEnd read_body() {
    while (!input_.has_only_blanks_left()) {
      const auto type = static_cast<PacketType>(input_.peek(1)[0]);
      if (type == PacketType::kSummary &&
          input_.peek(kSummaryPacketHeader).size() >= kSummaryPacketHeader) {
        input_.skip(kSummaryPacketHeader);
        return BodyEnd::kSummary;
      }
      if (type == PacketType::kSummary || !read_packet(type)) return BodyEnd::kCutShort;
    }
    return BodyEnd::kEndOfFile;
  }

  bool read_packet(PacketType type) {
    if (type == PacketType::kThread) return read_thread_packet(input_, stream_.info);
    if (type == PacketType::kMethod) return read_method_packet(input_, stream_.info);
    if (type == PacketType::kEvents) return (layout_ || choose_layout()) && layout_->read();
    input_.fail_at_byte(input_.offset(),
                        fmt::format("unknown packet type {}", static_cast<int>(type)));
  }

  // After the thread, Android 15.0 has a method where later releases have a count and a length.
  bool choose_layout() {
    constexpr size_t kMethodEnd = 13;
    const std::string_view header = input_.peek(kMethodEnd);
    if (header.size() < kMethodEnd) return false;
    const uint64_t method = little_endian_at<8>(header, 5) & ~kActionBits;
    const bool has_method = (method != 0 && stream_.info.methods.contains(method)) ||
                            !CountedPacket(header).is_plausible();
    layout_ = (has_method ? first_event_packets : difference_packets)(stream_, start_time_);
    return true;
  }

  PacketStream stream_;
  InputFile& input_;
  uint64_t start_time_ = 0;
  std::unique_ptr<EventPackets> layout_;
};

}  // namespace

void refuse_events(const InputFile& input, uint64_t packet_start) {
  input.fail_at_byte(packet_start,
                     "a packet's events fit no known layout of this version: the trace is damaged, "
                     "or is from Android 14 or a new release, which is not supported");
}

bool starts_with_method_packet(std::string_view bytes) {
  if (bytes.size() <= kMethodPacketHeader || bytes[0] != char(PacketType::kMethod)) return false;
  const size_t length = little_endian_at<2>(bytes, kMethodPacketHeader - 2);
  std::string_view text = bytes.substr(kMethodPacketHeader, length);
  if (text.size() == length) {
    if (!text.ends_with('\n') || std::ranges::count(text, '\t') < 3) return false;
    text.remove_suffix(1);
  }
  return std::ranges::all_of(text, is_text_byte);
}

void read_leading_methods(InputFile& input, TraceInfo& info) {
  while (input.peek(1).starts_with(char(PacketType::kMethod))) {
    if (!read_method_packet(input, info)) {
      input.fail("it is cut short in its methods, before any record");
    }
  }
}

BodyEnd read_packets(PacketStream stream, bool& has_text) {
  return PacketReader(stream).read(has_text);
}

}  // namespace deoptcheck::profile
