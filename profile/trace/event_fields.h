#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "profile/trace/input_file.h"

namespace deoptcheck::profile {

// The LEB128 numbers of the one event that comes next in a packet.
class EventFields {
 public:
  static constexpr size_t kLongestNumber = 10;
  static constexpr size_t kLongestEvent = 3 * kLongestNumber;

  // The event must end within `room` bytes.
  EventFields(InputFile& input, uint64_t room)
      : input_(input),
        wanted_(std::min<uint64_t>(room, kLongestEvent)),
        bytes_(input.peek(wanted_).substr(0, wanted_)) {}

  uint64_t take_signed() { return take(/*is_signed=*/true); }
  uint64_t take_unsigned() { return take(/*is_signed=*/false); }

  // Moves the input past the event. False if a number was cut short or too long.
  bool finish() {
    if (is_whole_) input_.skip(used_);
    return is_whole_;
  }
  bool file_ends_early() const { return bytes_.size() < wanted_; }

 private:
  uint64_t take(bool is_signed) {
    uint64_t value = 0;
    for (size_t i = 0; i < kLongestNumber && used_ < bytes_.size(); ++i) {
      const auto byte = static_cast<uint8_t>(bytes_[used_++]);
      value |= uint64_t{byte & 0x7FU} << (7 * i);
      if (byte >= 0x80) continue;
      const bool is_negative = is_signed && (byte & 0x40) != 0 && i + 1 < kLongestNumber;
      return is_negative ? value | UINT64_MAX << (7 * (i + 1)) : value;
    }
    is_whole_ = false;
    return 0;
  }

  InputFile& input_;
  size_t wanted_;
  std::string_view bytes_;
  size_t used_ = 0;
  bool is_whole_ = true;
};

}  // namespace deoptcheck::profile
