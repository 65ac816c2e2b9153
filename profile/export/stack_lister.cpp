#include "profile/export/stack_lister.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck::profile {
namespace {

std::vector<uint32_t> node_depths(const StackProfile& profile) {
  std::vector<uint32_t> depths;
  depths.reserve(profile.nodes().size());
  for (const StackProfile::Node& node : profile.nodes()) {
    depths.push_back(node.is_root() ? 0 : depths[node.parent] + 1);
  }
  return depths;
}

// The greatest depth at which the stacks can be cut for their frames to fit the budget.
uint32_t greatest_depth_within(uint64_t budget, std::vector<uint32_t> depths) {
  std::ranges::sort(depths);
  for (size_t i = 0; i < depths.size(); ++i) {
    const uint64_t share = budget / (depths.size() - i);
    if (depths[i] > share) return share;
    budget -= depths[i];
  }
  return UINT32_MAX;
}

}  // namespace

StackLister::StackLister(const StackProfile& profile, std::span<const StackProfile::NodeId> listed)
    : profile_(profile), frames_(profile.frames()), depths_(node_depths(profile)) {
  std::vector<uint32_t> listed_depths;
  listed_depths.reserve(listed.size());
  for (const StackProfile::NodeId id : listed) listed_depths.push_back(depths_[id]);
  depth_limit_ = greatest_depth_within(
      std::max(kFramesInAnyCase, kFramesForEachNode * depths_.size()), listed_depths);
  const auto cut =
      std::ranges::count_if(listed_depths, [&](uint32_t depth) { return depth > depth_limit_; });
  if (cut == 0) return;

  frames_.push_back({"<unknown>", "<omitted-frames>"});
  outer_ends_.reserve(depths_.size());
  for (StackProfile::NodeId id = 0; id < depths_.size(); ++id) {
    const bool is_outer = depths_[id] <= depth_limit_ / 2;
    outer_ends_.push_back(is_outer ? id : outer_ends_[profile.nodes()[id].parent]);
  }
  warnings_.push_back(fmt::format(
      "{} stacks are over this output's limit of {} frames, and have {} for their middle", cut,
      depth_limit_, frames_.back().label()));
}

std::span<const StackProfile::FrameId> StackLister::innermost_first(StackProfile::NodeId node) {
  stack_.clear();
  if (depths_[node] <= depth_limit_) {
    append(node, depths_[node]);
  } else {
    const uint32_t outer = depth_limit_ / 2;
    append(node, depth_limit_ - outer - 1);
    stack_.push_back(frames_.size() - 1);
    append(outer_ends_[node], outer);
  }
  return stack_;
}

void StackLister::append(StackProfile::NodeId node, uint32_t count) {
  for (; count > 0; --count, node = profile_.nodes()[node].parent) {
    stack_.push_back(profile_.nodes()[node].frame);
  }
}

}  // namespace deoptcheck::profile
