#pragma once

#include <span>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

struct TreePlace {
  StackProfile::NodeId node;
  uint32_t depth;  // 0 for a thread's root
};

// Every node, each followed by its subtree, with the heaviest of siblings first.
std::vector<TreePlace> depth_first(const StackProfile& profile, std::span<const uint64_t> weights);

}  // namespace deoptcheck::profile
