#pragma once

#include <array>
#include <string>

#include "results/model/kinds.h"

namespace deoptcheck {

// What can be observed of a call. A difference is reported by the first channel that has one.
enum class Channel {
  kException,   // its class, if the call threw
  kExitStatus,  // if it called System.exit; a program's 0 is as no call
  kMessage,     // of the exception, if the case's code makes such exceptions
  kResult,      // as canonical text
  kFields,      // of the objects in the result that have a toString()
  kStdout,
  kUncaught,  // the exceptions that ended other threads, sorted, a line each
  kStderr,
  kArguments,  // those that the call changed, as lines of NAME = VALUE
  kStatics,    // likewise
};

// As the keys of "expected" and "actual" in the results.
template <>
inline constexpr auto kNames<Channel> =
    std::to_array<std::string_view>({"throws", "exitStatus", "message", "result", "fields",
                                     "stdout", "uncaught", "stderr", "arguments", "statics"});
constexpr size_t kChannels = kNames<Channel>.size();

// How a channel's text divides into parts, which can be left out one by one.
enum class Parts { kWhole, kLines, kNamed };

struct ChannelSpec {
  std::string_view description;
  Parts parts;
};

constexpr ChannelSpec spec_of(Channel channel) {
  constexpr std::array<ChannelSpec, kChannels> kSpecs = {{
      {"exception", Parts::kWhole},
      {"exit status", Parts::kWhole},
      {"exception message", Parts::kWhole},
      {"result", Parts::kWhole},
      {"fields of the result", Parts::kWhole},
      {"stdout", Parts::kLines},
      {"uncaught exceptions", Parts::kWhole},
      {"stderr", Parts::kLines},
      {"argument", Parts::kNamed},
      {"static field", Parts::kNamed},
  }};
  return kSpecs.at(static_cast<size_t>(channel));
}

constexpr std::array<Channel, kChannels> all_channels() {
  std::array<Channel, kChannels> all{};
  for (size_t i = 0; i < kChannels; ++i) all.at(i) = static_cast<Channel>(i);
  return all;
}

constexpr std::string_view kNamedValueMark = " = ";
// Of stdout, and of stderr. A hash stands for the rest.
constexpr size_t kMaxOutputBytes = size_t{16} << 20;

// All that one call of a check, or of a program's main, did.
struct Outcome {
  std::array<std::string, kChannels> texts;

  std::string& operator[](Channel channel) { return texts.at(static_cast<size_t>(channel)); }
  const std::string& operator[](Channel channel) const {
    return texts.at(static_cast<size_t>(channel));
  }
  bool operator==(const Outcome&) const = default;
};

}  // namespace deoptcheck
