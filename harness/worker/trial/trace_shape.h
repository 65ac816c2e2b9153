#pragma once

// What a trace must look like. Pure functions of its records.

#include <functional>
#include <map>
#include <span>

#include "harness/model/manifest.h"
#include "profile/trace/trace_writer.h"

namespace deoptcheck {

// What a record's method is to the harness.
struct MethodRole {
  const MethodInfo* own = nullptr;
  bool is_probe = false;
};
using RoleLookup = std::function<MethodRole(uint32_t method)>;

struct TraceShape {
  // On any thread: exits of own frames that were entered before the trace began.
  std::map<const MethodInfo*, int> earlier_frames;
  // The rest is about one thread.
  std::vector<const MethodInfo*> earlier_exits;  // in order
  std::vector<const MethodInfo*> left_open;
  const MethodInfo* first_entry = nullptr;
  std::vector<profile::TraceAction> probe_actions;
  std::string mismatch;
};

TraceShape shape_of(std::span<const profile::TraceRecord> records, uint16_t thread,
                    const RoleLookup& role_of);

// The probe makes a call, in which another call throws. "" if the trace shows just that.
std::string probe_problem(const std::vector<profile::TraceAction>& actions);

}  // namespace deoptcheck
