#pragma once

#include <fmt/format.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "profile/perf/input_file.h"
#include "support/error.h"

namespace deoptcheck::profile::perf {

static_assert(std::endian::native == std::endian::little);

// The file ends in the middle of something. What came before is sound.
class TruncatedInput : public InputError {
 public:
  using InputError::InputError;
};

// Reads little-endian fields from a part of a file, and never past that part's end.
class Cursor {
 public:
  explicit Cursor(const InputFile& file) : file_(&file), rest_(file.bytes()), ends_file_(true) {}
  // For bytes that stand for those at `offset`, such as decompressed ones.
  Cursor(const InputFile& file, std::string_view bytes, uint64_t offset)
      : file_(&file), rest_(bytes), offset_(offset) {}

  bool at_end() const { return rest_.empty(); }
  // An editor or a transfer as text may add them to a whole file.
  bool has_only_blanks_left() const { return rest_.find_first_not_of(" \t\r\n") == rest_.npos; }
  std::string_view rest() const { return rest_; }
  uint64_t offset() const { return offset_; }

  std::string_view bytes(uint64_t count) {
    if (count > rest_.size()) fail_short(count);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    offset_ += count;
    return taken;
  }
  void skip(uint64_t count) { bytes(count); }
  Cursor part(uint64_t count) {
    const uint64_t start = offset_;
    return {*file_, bytes(count), start};
  }
  Cursor array(uint64_t count, uint64_t item_size) {
    uint64_t total = 0;
    if (__builtin_mul_overflow(count, item_size, &total)) fail("an impossible count");
    return part(total);
  }

  template <typename T>
  T read() {
    T value;
    std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
    return value;
  }
  uint8_t u8() { return read<uint8_t>(); }
  uint16_t u16() { return read<uint16_t>(); }
  uint32_t u32() { return read<uint32_t>(); }
  uint64_t u64() { return read<uint64_t>(); }

  std::string_view c_string() {
    const std::string_view text = bytes(std::min(rest_.find('\0'), rest_.size()));
    skip(1);
    return text;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    file_->fail(fmt::format("damaged at byte {}: {}", offset_, cause));
  }

 private:
  [[noreturn]] void fail_short(uint64_t count) const {
    const std::string cause = fmt::format("{} bytes are needed, {} are left", count, rest_.size());
    if (!ends_file_) fail(cause);
    throw TruncatedInput(
        fmt::format("{}: truncated at byte {}: {}", file_->name(), offset_, cause));
  }

  const InputFile* file_;
  std::string_view rest_;
  uint64_t offset_ = 0;
  bool ends_file_ = false;
};

}  // namespace deoptcheck::profile::perf
