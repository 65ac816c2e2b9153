#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace deoptcheck {

// What VMDebug.getMethodTracingMode() gives while it samples.
constexpr int kSamplingMode = 2;

struct ExpectedCall {
  std::string method;
  std::optional<int64_t> count;  // with none, at least one
  std::optional<int64_t> unwinds;
};

// What the trace of a whole call must hold.
struct TraceExpectation {
  std::vector<ExpectedCall> calls;
  std::vector<std::string> order;  // entered in this order, with any calls between
};

// Whether a case's name for a method, such as sum, Counter.sum or p.Counter.sum(I)I, fits the full
// name, which has all of those parts.
inline bool names_method(const std::string& name, std::string_view full_name) {
  if (name.find('(') == std::string::npos) full_name = full_name.substr(0, full_name.find('('));
  if (!full_name.ends_with(name)) return false;
  full_name.remove_suffix(name.size());
  return full_name.empty() || full_name.ends_with('.') ||
         (full_name.ends_with('$') && name.find('.') != std::string::npos);
}

}  // namespace deoptcheck
