#include <fmt/format.h>

#include <map>
#include <set>

#include "runner/prof/reports.h"
#include "support/text.h"

namespace deoptcheck::runner::prof {
namespace {

using profile::StackProfile;

std::string dot_escape(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter == '&' ? "&amp;" : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

void write_call_graph(const StackProfile& stacks, const profile::Sink& out) {
  using Call = std::pair<StackProfile::FrameId, StackProfile::FrameId>;
  constexpr uint64_t kFewestTicks = 10;
  std::vector<uint64_t> own(stacks.frames().size());
  std::vector<uint64_t> total(stacks.frames().size());
  std::map<Call, uint64_t> calls;
  for (StackProfile::NodeId node = 0; node < stacks.nodes().size(); ++node) {
    const uint64_t ticks = stacks.nodes()[node].self;
    if (ticks == 0) continue;
    const std::vector<StackProfile::FrameId> stack = stacks.innermost_first(node);
    own[stack.front()] += ticks;
    // Through sets, so that recursion counts once.
    for (const auto frame : std::set(stack.begin(), stack.end())) total[frame] += ticks;
    std::set<Call> made;
    for (size_t i = 1; i < stack.size(); ++i) made.emplace(stack[i], stack[i - 1]);
    for (const Call& call : made) calls[call] += ticks;
  }

  out("digraph G {\n");
  for (size_t frame = 0; frame < total.size(); ++frame) {
    if (total[frame] < kFewestTicks) continue;
    out(fmt::format("n{} [shape=box,label=\"{}\\n{} of {} ticks\"];\n", frame,
                    dot_escape(stacks.frames()[frame].name), own[frame], total[frame]));
  }
  for (const auto& [call, ticks] : calls) {
    if (total[call.first] < kFewestTicks || total[call.second] < kFewestTicks) continue;
    out(fmt::format("n{} -> n{} [label=\"{}\"];\n", call.first, call.second, ticks));
  }
  out("}\n");
}

}  // namespace deoptcheck::runner::prof
