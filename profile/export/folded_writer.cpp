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

void write_folded(const StackProfile& profile, const Sink& out) {
  const StackProfile joined = join_overloads(profile);
  std::vector<std::string> names;
  names.reserve(joined.frames().size());
  for (const Frame& frame : joined.frames()) names.push_back(';' + folded_name(frame.label()));

  for (StackProfile::NodeId id = 0; id < joined.nodes().size(); ++id) {
    const StackProfile::Node& node = joined.nodes()[id];
    if (node.self == 0) continue;
    std::string line = folded_name(thread_label(joined.threads()[node.thread]));
    const std::vector<StackProfile::FrameId> stack = joined.innermost_first(id);
    for (size_t i = stack.size(); i-- > 0;) line += names[stack[i]];
    out(line + ' ' + std::to_string(node.self) + '\n');
  }
}

}  // namespace deoptcheck::profile
