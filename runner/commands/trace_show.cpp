#include <map>

#include "profile/trace/report.h"
#include "runner/commands/trace_commands.h"

namespace deoptcheck::runner {
namespace {

struct TraceShowOptions {
  TraceInput input;
  profile::ReportOptions report;
  bool json = false;
};

int show_trace(const TraceShowOptions& options) {
  const auto file = options.input.open();
  const profile::Report report(*file, options.report);
  const auto write = options.json ? profile::write_json_report : profile::write_text_report;
  write_trace_output("-", [&](const profile::Sink& out) { write(report, out); });
  return 0;
}

}  // namespace

void add_trace_show(CLI::App& trace, Action& chosen) {
  static const std::map<std::string, profile::MethodOrder> orders = {
      {"exclusive", profile::MethodOrder::kExclusive},
      {"inclusive", profile::MethodOrder::kInclusive},
      {"calls", profile::MethodOrder::kCalls},
  };
  const auto options = std::make_shared<TraceShowOptions>();
  const auto set_order = [options](const std::string& name) {
    options->report.order = orders.at(name);
  };
  const CLI::Range positive(1, INT32_MAX, "POSITIVE");

  CLI::App& show = *trace.add_subcommand("show", "Print a trace's flat profile or call tree");
  options->input.add_options(show);
  CLI::Option* tree =
      show.add_flag("--tree", options->report.tree, "Print each thread's call tree");
  show.add_option("--depth", options->report.max_depth, "Print only this many levels of the tree")
      ->check(positive)
      ->needs(tree);
  show.add_option_function<std::string>("--sort", set_order, "The order (default: exclusive)")
      ->transform(CLI::IsMember(orders, CLI::ignore_case))
      ->excludes(tree);
  show.add_option("--limit", options->report.max_methods, "Print only this many methods")
      ->check(positive)
      ->excludes(tree);
  show.add_flag("--json", options->json, "Print JSON, for scripts");
  show.callback([options, &chosen] { chosen = [options] { return show_trace(*options); }; });
}

}  // namespace deoptcheck::runner
