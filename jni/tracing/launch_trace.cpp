#include "jni/tracing/launch_trace.h"

#include <unistd.h>

#include "jni/base/checked.h"
#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::shim {
namespace {

// %p is the process id, and %XX a byte.
std::string unescape_option(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '%') {
      plain += text[at];
    } else if (text.substr(at + 1).starts_with('p')) {
      plain += std::to_string(::getpid());
      ++at;
    } else if (const auto byte = parse_whole<uint8_t>(text.substr(at + 1, 2), 16);
               byte && at + 2 < text.size()) {
      plain += static_cast<char>(*byte);
      at += 2;
    } else {
      throw VmError(fmt::format("'{}': % must be followed by p or two hexadecimal digits", text));
    }
  }
  return plain;
}

template <typename T>
T option_number(std::string_view key, std::string_view text, T least) {
  if (const std::optional<T> value = parse_whole<T>(text); value && *value >= least) return *value;
  throw VmError(fmt::format("{}= needs a whole number from {}, not '{}'", key, least, text));
}

profile::RecordClocks clocks_named(const std::string& name) {
  if (name == "dual") return profile::RecordClocks::kDual;
  if (name == "wall") return profile::RecordClocks::kWall;
  if (name == "cpu") return profile::RecordClocks::kCpu;
  throw VmError(fmt::format("clock= needs dual, wall or cpu, not '{}'", name));
}

void apply_option(std::string_view option, TraceRequest& request) {
  const std::string_view key = option.substr(0, option.find('='));
  const std::string value = unescape_option(option.substr(std::min(key.size() + 1, option.size())));
  if (key == "record") {
    request.path = value;
  } else if (key == "sample") {
    request.sample_interval_micros = option_number<uint32_t>(key, value, 1);
  } else if (key == "buffer") {
    request.buffer_bytes = option_number<size_t>(key, value, 1024);
    request.streaming = false;
  } else if (key == "clock") {
    request.clocks = clocks_named(lowercase(value));
  } else if (key == "include") {
    request.include.push_back(value);
  } else if (key == "exclude") {
    request.exclude.push_back(value);
  } else {
    throw VmError(
        fmt::format("unknown option '{}'; there are record, sample, buffer, clock, include, "
                    "exclude and jitdump",
                    key));
  }
}

}  // namespace

std::optional<TraceRequest> parse_launch_trace(std::string_view options) {
  TraceRequest request{.release_threads_when_full = true, .streaming = true};
  bool asked = false;
  for (const std::string_view option : split(options, ',')) {
    // Its directory runs to the end of the options.
    if (option.starts_with("jitdump=")) break;
    if (option.empty()) continue;
    apply_option(option, request);
    asked = true;
  }
  if (!asked) return std::nullopt;
  if (request.path.empty()) throw VmError("the options for a trace need record=FILE");
  return request;
}

}  // namespace deoptcheck::shim
