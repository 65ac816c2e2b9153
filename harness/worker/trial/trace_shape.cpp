#include "harness/worker/trial/trace_shape.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck {

using profile::TraceAction;

TraceShape shape_of(std::span<const profile::TraceRecord> records, uint16_t thread,
                    const RoleLookup& role_of) {
  TraceShape shape;
  std::map<uint16_t, std::vector<const MethodInfo*>> stacks;
  for (const profile::TraceRecord& record : records) {
    const MethodRole role = role_of(record.method);
    const bool is_watched = record.thread == thread;
    if (role.is_probe && is_watched) shape.probe_actions.push_back(record.action);
    if (role.own == nullptr) continue;

    std::vector<const MethodInfo*>& stack = stacks[record.thread];
    if (record.action == TraceAction::kEntry) {
      if (is_watched && shape.first_entry == nullptr) shape.first_entry = role.own;
      stack.push_back(role.own);
    } else if (stack.empty()) {
      ++shape.earlier_frames[role.own];
      if (is_watched) shape.earlier_exits.push_back(role.own);
    } else {
      if (is_watched && stack.back() != role.own && shape.mismatch.empty()) {
        shape.mismatch = fmt::format("the trace has an exit of {} where {} was running",
                                     role.own->full_name(), stack.back()->full_name());
      }
      stack.pop_back();
    }
  }
  shape.left_open = stacks[thread];
  return shape;
}

std::string probe_problem(const std::vector<TraceAction>& actions) {
  const std::vector expected = {TraceAction::kEntry, TraceAction::kEntry, TraceAction::kUnwind,
                                TraceAction::kExit};
  if (actions == expected) return "";
  const auto count = [&](TraceAction action) { return std::ranges::count(actions, action); };
  if (actions.empty()) return "Not tracing. Calls made while tracing was on are not in the trace.";
  if (count(TraceAction::kEntry) < 2) return "the trace lacks method entry events";
  if (count(TraceAction::kExit) == 0)
    return "the trace has method entries but no method exit events";
  if (count(TraceAction::kUnwind) == 0) return "the trace has no unwind for a method that threw";
  return "the trace's entries do not match its exits and unwinds";
}

}  // namespace deoptcheck
