#include "profile/trace/record_reader.h"

#include <fmt/format.h>

#include <set>

#include "profile/trace/little_endian.h"
#include "profile/trace/text_part.h"
#include "profile/trace/wrapping_clock.h"

namespace deoptcheck::profile {
namespace {

constexpr char kMethodOpcode = 1;
constexpr char kThreadOpcode = 2;
constexpr char kSummaryOpcode = 3;
constexpr size_t kLongestOpcodeHeader = 7;

// The length of the definition at the front of `bytes`, or 0 if its header is cut or unknown.
size_t definition_size(std::string_view bytes) {
  if (bytes.size() >= 5 && bytes[2] == kMethodOpcode) return 5 + little_endian_at<2>(bytes, 3);
  if (bytes.size() >= 7 && bytes[2] == kThreadOpcode) return 7 + little_endian_at<2>(bytes, 5);
  return 0;
}

class RecordReader {
 public:
  RecordReader(InputFile& input, size_t record_size, TraceInfo& info, EventBatcher& events)
      : input_(input), record_size_(record_size), info_(info), events_(events) {}

  BodyEnd read() {
    while (true) {
      if (input_.has_only_blanks_left()) return BodyEnd::kEndOfFile;
      const std::string_view bytes = without_blank_records(input_.peek(record_size_));
      if (info_.streaming && bytes.size() >= 2 && little_endian_at<2>(bytes, 0) == 0) {
        if (const std::optional<BodyEnd> end = read_definition()) return *end;
      } else if (bytes.size() < record_size_) {
        return BodyEnd::kCutShort;
      } else if (info_.version == 1) {
        read_run<1, false>(bytes);
      } else if (info_.version == 2) {
        read_run<2, false>(bytes);
      } else {
        read_run<2, true>(bytes);
      }
    }
  }

 private:
  // Blanks at the end of `bytes` may be the end of the file, and so wait for the next round.
  std::string_view without_blank_records(std::string_view bytes) const {
    const size_t last = bytes.find_last_not_of(InputFile::kBlanks);
    return last == bytes.npos ? bytes : bytes.substr(0, last + record_size_);
  }

  // Takes records up to the next definition or the end of `bytes`.
  template <size_t kThreadBytes, bool kTwoClocks>
  void read_run(std::string_view bytes) {
    const size_t size = record_size_;
    size_t at = 0;
    for (; at + size <= bytes.size(); at += size) {
      const uint32_t thread = little_endian_at<kThreadBytes>(bytes, at);
      if (thread == 0 && info_.streaming) break;
      const uint64_t word = little_endian_at<4>(bytes, at + kThreadBytes);
      if ((word & 3) == 3)
        input_.fail_at_byte(input_.offset() + at, "a record has no valid action");
      if (thread >= clocks_.size()) clocks_.resize(thread + 1);
      WrappingClocks& clocks = clocks_[thread];
      const uint64_t cpu = clocks.cpu.nanos(little_endian_at<4>(bytes, at + kThreadBytes + 4));
      const uint64_t wall =
          kTwoClocks ? clocks.wall.nanos(little_endian_at<4>(bytes, at + kThreadBytes + 8)) : cpu;
      events_.add({word & ~uint64_t{3}, cpu, wall, thread, static_cast<TraceAction>(word & 3)});
    }
    input_.skip(at);
  }

  // Nothing if more may follow.
  std::optional<BodyEnd> read_definition() {
    std::string_view bytes = input_.peek(kLongestOpcodeHeader);
    if (bytes.size() < kLongestOpcodeHeader) return BodyEnd::kCutShort;
    if (bytes[2] == kSummaryOpcode) {
      input_.skip(kLongestOpcodeHeader);
      return BodyEnd::kSummary;
    }
    const size_t size = definition_size(bytes);
    if (size == 0) {
      input_.fail_at_byte(input_.offset(),
                          fmt::format("unknown opcode {}", little_endian_at<1>(bytes, 2)));
    }
    bytes = input_.peek(size).substr(0, size);
    if (bytes.size() < size) return BodyEnd::kCutShort;
    if (bytes[2] == kThreadOpcode) {
      add_thread(input_, little_endian_at<2>(bytes, 3), bytes.substr(7), info_);
    } else if (!add_method_line(input_, bytes.substr(5), info_)) {
      input_.fail_at_byte(input_.offset(), "a method's definition lacks its id, class or name");
    }
    input_.skip(size);
    return std::nullopt;
  }

  InputFile& input_;
  size_t record_size_;
  TraceInfo& info_;
  EventBatcher& events_;
  std::vector<WrappingClocks> clocks_;
};

// How far `bytes` reads as definitions and as records of threads that were defined.
size_t plausible_length(std::string_view bytes, size_t record_size) {
  std::set<uint64_t> threads;
  size_t at = 0;
  while (at + kLongestOpcodeHeader <= bytes.size()) {
    const std::string_view rest = bytes.substr(at);
    if (const uint64_t thread = little_endian_at<2>(rest, 0); thread != 0) {
      if (!threads.contains(thread) || (rest[2] & 3) == 3) return at;
      at += record_size;
    } else if (rest[2] == kSummaryOpcode) {
      return rest.substr(kLongestOpcodeHeader).starts_with('*') ? bytes.size() : at;
    } else if (const size_t size = definition_size(rest); size != 0) {
      if (rest[2] == kThreadOpcode) threads.insert(little_endian_at<2>(rest, 3));
      at += size;
    } else {
      return at;
    }
  }
  return bytes.size();
}

}  // namespace

BodyEnd read_records(InputFile& input, size_t record_size, TraceInfo& info, EventBatcher& events) {
  return RecordReader(input, record_size, info, events).read();
}

size_t streaming_v2_record_size(InputFile& input) {
  const std::string_view bytes = input.peek(InputFile::kWindow);
  return plausible_length(bytes, 14) > plausible_length(bytes, 10) ? 14 : 10;
}

}  // namespace deoptcheck::profile
