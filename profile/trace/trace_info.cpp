#include "profile/trace/trace_info.h"

#include <fmt/format.h>

#include "support/numbers.h"

namespace deoptcheck::profile {

std::string_view clock_name(TraceClock clock) { return clock == TraceClock::kCpu ? "cpu" : "wall"; }

std::optional<std::string_view> TraceInfo::key(std::string_view name) const {
  for (const auto& [known, value] : keys) {
    if (known == name) return value;
  }
  return std::nullopt;
}

uint64_t TraceInfo::elapsed_nanos() const {
  const auto number = [&](std::string_view name) {
    return parse_whole<uint64_t>(key(name).value_or(""));
  };
  return number("elapsed-time-nsec").value_or(number("elapsed-time-usec").value_or(0) * 1000);
}

bool TraceInfo::has_clock(TraceClock clock) const {
  if (two_clocks) return true;
  const std::optional<std::string_view> name = key("clock");
  // The oldest Dalvik calls its wall clock "global".
  if (clock == TraceClock::kCpu) return name != "wall" && name != "global";
  return name != "thread-cpu";
}

ProfileThread TraceInfo::thread(uint32_t id) const {
  const auto known = threads.find(id);
  return {.id = id, .name = known == threads.end() ? "" : known->second};
}

Frame TraceInfo::method(uint64_t id) const {
  const auto known = methods.find(id);
  return known == methods.end() ? Frame{"<unknown>", fmt::format("{:#x}", id)} : known->second;
}

}  // namespace deoptcheck::profile
