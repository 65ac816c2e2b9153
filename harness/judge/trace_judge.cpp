#include "harness/judge/trace_judge.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck {
namespace {

auto is_call_of(const std::string& name, const TracedCalls& traced) {
  std::vector<bool> named;
  for (const std::string& method : traced.methods) named.push_back(names_method(name, method));
  return [named = std::move(named)](uint32_t method) { return named.at(method); };
}

}  // namespace

std::string unmet_expectation(const TraceExpectation& expected, const TracedCalls& traced) {
  for (const ExpectedCall& call : expected.calls) {
    const auto is_it = is_call_of(call.method, traced);
    const int64_t entries = std::ranges::count_if(traced.entries, is_it);
    const int64_t unwinds = std::ranges::count_if(traced.unwinds, is_it);
    if (!call.count && entries == 0) return "the trace has no call of " + call.method;
    if (call.count && entries != *call.count) {
      return fmt::format("the trace has {} calls of {}, expected {}", entries, call.method,
                         *call.count);
    }
    if (call.unwinds && unwinds != *call.unwinds) {
      return fmt::format("the trace has {} unwinds of {}, expected {}", unwinds, call.method,
                         *call.unwinds);
    }
  }
  auto next = traced.entries.begin();
  std::string after;
  for (const std::string& name : expected.order) {
    next = std::find_if(next, traced.entries.end(), is_call_of(name, traced));
    if (next == traced.entries.end())
      return fmt::format("the trace has no call of {}{}", name, after);
    ++next;
    after = " after " + name;
  }
  return "";
}

}  // namespace deoptcheck
