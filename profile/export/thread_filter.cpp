#include "profile/export/thread_filter.h"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "support/text.h"

namespace deoptcheck::profile {
namespace {

bool names_thread(const std::string& pattern, const ProfileThread& thread) {
  const std::string label = thread_label(thread);
  return pattern == label || pattern == std::to_string(thread.id) ||
         fnmatch(pattern.c_str(), label.c_str(), 0) == 0;
}

}  // namespace

bool ThreadFilter::accepts(const ProfileThread& thread) const {
  return patterns_.empty() || std::ranges::any_of(patterns_, [&](const std::string& pattern) {
           return names_thread(pattern, thread);
         });
}

std::string ThreadFilter::problem_with(std::span<const ProfileThread> threads) const {
  for (const std::string& pattern : patterns_) {
    const auto matches = [&](const ProfileThread& thread) { return names_thread(pattern, thread); };
    if (std::ranges::any_of(threads, matches)) continue;
    std::string known;
    for (const ProfileThread& thread : threads) {
      known +=
          fmt::format("{} {} \"{}\"", known.empty() ? "; it has" : ",", thread.id, thread.name);
    }
    return fmt::format("no thread that ran matches \"{}\"{}", pattern, abbreviate(known, 400));
  }
  return "";
}

StackProfile ThreadFilter::apply(const StackProfile& profile) const {
  StackProfile kept(profile.info());
  std::vector<StackProfile::NodeId> nodes(profile.nodes().size(), StackProfile::kNone);
  for (size_t id = 0; id < nodes.size(); ++id) {
    const StackProfile::Node& node = profile.nodes()[id];
    const ProfileThread& thread = profile.threads()[node.thread];
    if (node.is_root() ? !accepts(thread) : nodes[node.parent] == StackProfile::kNone) continue;
    nodes[id] = node.is_root() ? kept.add_thread(thread)
                               : kept.add_child(nodes[node.parent],
                                                kept.add_frame(profile.frames()[node.frame]));
    kept.add_weight(nodes[id], node.self, node.calls);
  }
  return kept;
}

}  // namespace deoptcheck::profile
