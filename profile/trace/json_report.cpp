#include <fmt/format.h>

#include <map>

#include "profile/export/json_array.h"
#include "profile/trace/report.h"

namespace deoptcheck::profile {
namespace {

std::string frame_members(const Frame& frame) {
  return fmt::format(R"("method":{},"class":{},"name":{},"descriptor":{},"file":{})",
                     json_string(frame.label() + frame.descriptor), json_string(frame.class_name),
                     json_string(frame.name), json_string(frame.descriptor),
                     json_string(frame.file));
}

void write_trace_members(const TraceCalls& trace, const Sink& out) {
  const TraceInfo& info = trace.info();
  out(fmt::format(R"(,"kind":"trace","unit":"nanoseconds","clock":"{}","version":{},)"
                  R"("streaming":{},"records":{},"overflowed":{},"truncated":{},"keys":{{)",
                  clock_name(trace.clock()), info.version, info.streaming, info.records,
                  info.overflowed(), info.truncated));
  std::map<std::string, std::string> keys;
  for (const auto& [name, value] : info.keys) keys.emplace(json_string(name), json_string(value));
  const char* separator = "";
  for (const auto& [name, value] : keys) {
    out(fmt::format("{}{}:{}", std::exchange(separator, ","), name, value));
  }
  out("}");
  const auto encode = [](const DeoptMarker& deopt) {
    return fmt::format(R"({{"wallTime":{},"method":{},"bci":{},"from":{}}})", deopt.wall_nanos,
                       json_string(deopt.method), deopt.bci, json_string(deopt.tier));
  };
  write_json_array("deopts", info.deopts, encode, out);
}

void write_method_rows(const Report& report, const Sink& out) {
  const auto encode = [&](const FlatProfile::Method* method) {
    const MethodTotals& totals = method->totals;
    std::string row = fmt::format(R"({{{},"inclusive":{},"exclusive":{})",
                                  frame_members(method->frame), totals.inclusive, totals.exclusive);
    if (report.file.trace() == nullptr) return row + '}';
    return row + fmt::format(R"(,"calls":{},"recursiveCalls":{},"unwinds":{}}})", totals.calls,
                             totals.recursive_calls, totals.unwinds);
  };
  out(fmt::format(",\n\"outsideMethods\":{}", report.file.flat_profile().outside_methods()));
  write_json_array("methods", report.methods, encode, out);
}

// A list with depths, since many JSON parsers refuse to nest as deeply as a Java stack.
void write_tree_rows(const Report& report, const Sink& out) {
  const StackProfile& tree = report.tree;
  const auto encode = [&](TreePlace place) {
    const StackProfile::Node& node = tree.nodes()[place.node];
    std::string row = fmt::format(R"({{"thread":{},"depth":{},"inclusive":{},"exclusive":{})",
                                  tree.threads()[node.thread].id, place.depth,
                                  report.tree_weights[place.node], node.self);
    if (node.is_root()) return row + '}';
    if (report.file.trace() != nullptr) row += fmt::format(R"(,"calls":{})", node.calls);
    return row + ',' + frame_members(tree.frames()[node.frame]) + '}';
  };
  write_json_array("tree", report.tree_places, encode, out);
}

}  // namespace

void write_json_report(const Report& report, const Sink& terminal) {
  const Sink out = [&](std::string_view json) { terminal(printable(json)); };
  const FlatProfile& flat = report.file.flat_profile();
  out(fmt::format(R"({{"format":1,"total":{})", flat.total));
  if (const TraceCalls* trace = report.file.trace()) {
    write_trace_members(*trace, out);
  } else {
    out(R"(,"kind":"hprof","unit":"samples")");
  }
  const auto encode_thread = [](const FlatProfile::Thread& row) {
    return fmt::format(R"({{"id":{},"name":{},"total":{}}})", row.thread.id,
                       json_string(row.thread.name), row.total);
  };
  write_json_array("warnings", report.file.warnings(), json_string, out);
  write_json_array("threads", flat.threads, encode_thread, out);
  if (report.is_tree) {
    write_tree_rows(report, out);
  } else {
    write_method_rows(report, out);
  }
  out("}\n");
}

}  // namespace deoptcheck::profile
