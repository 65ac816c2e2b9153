#include "profile/trace/report.h"

#include <algorithm>

#include "profile/export/by_function.h"

namespace deoptcheck::profile {
namespace {

uint64_t sort_key(const MethodTotals& totals, MethodOrder order) {
  switch (order) {
    case MethodOrder::kInclusive:
      return totals.inclusive;
    case MethodOrder::kCalls:
      return totals.calls;
    case MethodOrder::kExclusive:
      break;
  }
  return totals.exclusive;
}

}  // namespace

Report::Report(const ProfileFile& file, const ReportOptions& options)
    : file(file), is_tree(options.tree) {
  if (is_tree) {
    // A trace has one frame for each method already, and its tree may be too large to copy.
    tree = file.trace() != nullptr ? file.stacks() : join_lines(file.stacks());
    tree_weights = tree.inclusive_weights();
    tree_places = depth_first(tree, tree_weights);
    std::erase_if(tree_places, [&](TreePlace place) { return place.depth > options.max_depth; });
    return;
  }
  for (const FlatProfile::Method& method : file.flat_profile().methods) methods.push_back(&method);
  std::ranges::stable_sort(methods, std::greater(), [&](const FlatProfile::Method* method) {
    return sort_key(method->totals, options.order);
  });
  methods.resize(std::min(methods.size(), options.max_methods));
}

}  // namespace deoptcheck::profile
