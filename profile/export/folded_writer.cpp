#include "profile/export/folded_writer.h"

#include <algorithm>

#include "profile/export/by_function.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

// The format has no escapes, so a name must not hold its separators.
std::string folded_name(std::string_view name) {
  std::string text = printable_line(name);
  std::ranges::replace(text, ';', ':');
  return text;
}

}  // namespace

Warnings write_folded(const StackProfile& profile, const Sink& out) {
  const StackProfile joined = join_overloads(profile);
  std::vector<StackProfile::NodeId> weighted;
  for (StackProfile::NodeId id = 0; id < joined.nodes().size(); ++id) {
    if (joined.nodes()[id].self != 0) weighted.push_back(id);
  }
  StackLister stacks(joined, weighted);
  std::vector<std::string> names;
  names.reserve(stacks.frames().size());
  for (const Frame& frame : stacks.frames()) names.push_back(';' + folded_name(frame.label()));

  for (const StackProfile::NodeId id : weighted) {
    const StackProfile::Node& node = joined.nodes()[id];
    std::string line = folded_name(thread_label(joined.threads()[node.thread]));
    const std::span<const StackProfile::FrameId> stack = stacks.innermost_first(id);
    for (size_t i = stack.size(); i-- > 0;) line += names[stack[i]];
    out(line + ' ' + std::to_string(node.self) + '\n');
  }
  return stacks.warnings();
}

}  // namespace deoptcheck::profile
