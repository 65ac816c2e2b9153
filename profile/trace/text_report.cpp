#include <fmt/format.h>

#include <algorithm>

#include "profile/trace/report.h"
#include "support/text.h"

namespace deoptcheck::profile {
namespace {

// Deeper rows show their depth as a number, or a long recursion would print its square.
constexpr uint32_t kDeepestIndent = 60;

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class TextReport {
 public:
  TextReport(const Report& report, const Sink& out)
      : report_(report),
        trace_(report.file.trace()),
        flat_(report.file.flat_profile()),
        width_(std::max<size_t>(10, amount(flat_.total).size())),
        out_(out) {}

  void write() const {
    write_summary();
    if (trace_ != nullptr) write_deopts();
    out_(fmt::format("\n{0:>{1}} {2:>6}  {3:>{1}} {2:>6}  {4}method\n", "inclusive", width_, "%",
                     "exclusive", trace_ != nullptr ? "     calls  " : ""));
    if (report_.is_tree) {
      write_tree();
    } else {
      write_methods();
    }
  }

 private:
  // Samples, or microseconds with as many decimals as the format has.
  std::string amount(uint64_t weight) const {
    if (trace_ == nullptr) return std::to_string(weight);
    if (trace_->info().version < 4) return std::to_string(weight / 1000);
    return fmt::format("{}.{:03}", weight / 1000, weight % 1000);
  }

  std::string columns(uint64_t weight) const {
    const double share =
        flat_.total == 0 ? 0 : static_cast<double>(weight) / static_cast<double>(flat_.total);
    return fmt::format("{:>{}} {:6.2f}  ", amount(weight), width_, 100 * share);
  }

  void write_row(const MethodTotals& totals, std::string_view name) const {
    std::string row = columns(totals.inclusive) + columns(totals.exclusive);
    if (trace_ != nullptr) {
      row += fmt::format("{:>10}  ", totals.calls == 0 ? "" : std::to_string(totals.calls));
    }
    out_(row + printable_line(name) + '\n');
  }

  void write_summary() const {
    const std::string name = printable_line(report_.file.path().string());
    const std::string sizes =
        counted(flat_.threads.size(), "thread") + ", " + counted(flat_.methods.size(), "method");
    if (trace_ == nullptr) {
      out_(fmt::format("{}: hprof text, {}\ntotal: {}\n", name, sizes,
                       counted(flat_.total, "sample")));
      return;
    }
    const TraceInfo& info = trace_->info();
    out_(fmt::format("{}: version {}{}, {}, {}\n", name, info.version,
                     info.streaming ? " (streaming)" : "", counted(info.records, "record"), sizes));
    out_(fmt::format("total: {} microseconds of {} time\n", amount(flat_.total),
                     clock_name(trace_->clock())));
  }

  void write_deopts() const {
    for (const DeoptMarker& deopt : trace_->info().deopts) {
      out_(printable_line(fmt::format("deoptimized at wall time {}: {} at bci {}, from {}",
                                      amount(deopt.wall_nanos), deopt.method, deopt.bci,
                                      deopt.tier)) +
           '\n');
    }
  }

  void write_methods() const {
    for (const FlatProfile::Method* method : report_.methods) {
      write_row(method->totals, method->frame.label() + method->frame.descriptor);
    }
    if (const size_t omitted = flat_.methods.size() - report_.methods.size(); omitted > 0) {
      out_(fmt::format("... and {} more\n", omitted));
    } else if (const uint64_t outside = flat_.outside_methods(); outside > 0) {
      write_row({.inclusive = outside, .exclusive = outside}, "(outside recorded calls)");
    }
  }

  void write_tree() const {
    const StackProfile& tree = report_.tree;
    for (const auto [id, depth] : report_.tree_places) {
      const StackProfile::Node& node = tree.nodes()[id];
      std::string name(std::min(depth, kDeepestIndent), ' ');
      if (depth > kDeepestIndent) name += fmt::format("[{}] ", depth);
      if (node.is_root()) {
        const ProfileThread& thread = tree.threads()[node.thread];
        name += fmt::format("thread {} \"{}\"", thread.id, thread.name);
      } else {
        name += tree.frames()[node.frame].label() + tree.frames()[node.frame].descriptor;
      }
      write_row({report_.tree_weights[id], node.self, node.calls}, name);
    }
  }

  const Report& report_;
  const TraceCalls* trace_;
  const FlatProfile& flat_;
  size_t width_;
  const Sink& out_;
};

}  // namespace

void write_text_report(const Report& report, const Sink& out) { TextReport(report, out).write(); }

}  // namespace deoptcheck::profile
