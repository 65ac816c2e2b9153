#include "profile/export/tree_order.h"

#include <algorithm>
#include <numeric>

namespace deoptcheck::profile {

// Places each node by the sizes of the subtrees before it: a stack may be too deep to recurse on.
std::vector<TreePlace> depth_first(const StackProfile& profile, std::span<const uint64_t> weights) {
  const std::vector<StackProfile::Node>& nodes = profile.nodes();
  std::vector<uint32_t> sizes(nodes.size(), 1);
  for (size_t id = nodes.size(); id-- > 0;) {
    if (!nodes[id].is_root()) sizes[nodes[id].parent] += sizes[id];
  }
  // A parent weighs at least as much as its child and has the lower id, so it is still first.
  std::vector<StackProfile::NodeId> heaviest_first(nodes.size());
  std::iota(heaviest_first.begin(), heaviest_first.end(), 0);
  std::ranges::stable_sort(heaviest_first, std::greater(), [&](auto id) { return weights[id]; });

  struct Opening {
    uint32_t place = 0;
    uint32_t depth = 0;
  };
  Opening for_roots;
  std::vector<Opening> for_children(nodes.size());
  std::vector<TreePlace> order(nodes.size());
  for (const StackProfile::NodeId id : heaviest_first) {
    Opening& opening = nodes[id].is_root() ? for_roots : for_children[nodes[id].parent];
    order[opening.place] = {id, opening.depth};
    for_children[id] = {opening.place + 1, opening.depth + 1};
    opening.place += sizes[id];
  }
  return order;
}

}  // namespace deoptcheck::profile
