#include "profile/export/flat_profile.h"

#include "profile/export/tree_order.h"

namespace deoptcheck::profile {

MethodTotals& MethodTotals::operator+=(const MethodTotals& other) {
  inclusive += other.inclusive;
  exclusive += other.exclusive;
  calls += other.calls;
  recursive_calls += other.recursive_calls;
  unwinds += other.unwinds;
  return *this;
}

uint64_t FlatProfile::outside_methods() const {
  uint64_t rest = total;
  for (const Method& method : methods) rest -= method.totals.exclusive;
  return rest;
}

FlatProfile flatten(const StackProfile& profile) {
  const std::vector<uint64_t> weights = profile.inclusive_weights();
  FlatProfile flat;
  flat.total = profile.total_weight();
  for (const Frame& frame : profile.frames()) flat.methods.push_back({frame, {}});
  for (const ProfileThread& thread : profile.threads()) flat.threads.push_back({thread, 0});

  std::vector<StackProfile::FrameId> stack;
  std::vector<uint32_t> times_on_stack(profile.frames().size());
  for (const auto [id, depth] : depth_first(profile, weights)) {
    const StackProfile::Node& node = profile.nodes()[id];
    for (; !stack.empty() && stack.size() >= depth; stack.pop_back())
      --times_on_stack[stack.back()];
    if (node.is_root()) {
      flat.threads[node.thread].total = weights[id];
      continue;
    }
    const bool recursive = times_on_stack[node.frame]++ > 0;
    stack.push_back(node.frame);
    flat.methods[node.frame].totals += {.inclusive = recursive ? 0 : weights[id],
                                        .exclusive = node.self,
                                        .calls = node.calls,
                                        .recursive_calls = recursive ? node.calls : 0};
  }
  return flat;
}

}  // namespace deoptcheck::profile
