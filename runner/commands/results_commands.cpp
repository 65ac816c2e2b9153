// The commands that work on saved results.

#include "results/compare/comparison_text.h"
#include "results/compare/merge.h"
#include "results/formats/json_reader.h"
#include "runner/commands/commands.h"
#include "runner/commands/report_flags.h"
#include "support/error.h"

namespace deoptcheck::runner {
namespace {

struct SavedResultsFlags {
  std::vector<fs::path> files;
  ReportFiles reports;
};

struct CompareFlags {
  fs::path base;
  fs::path changed;
  ReportFiles reports;  // --markdown alone
};

int show_and_write(const Report& report, const ReportFiles& reports) {
  Console::Options options;
  options.program = own_command();
  if (!reports.writes_to_stdout()) Console(stdout, options).replay(report);
  return reports.write(report);
}

int compare_files(const CompareFlags& flags) {
  flags.reports.claim({flags.base, flags.changed});
  const Report base = read_json_report(flags.base);
  const Comparison comparison =
      compare_reports(base, read_json_report(flags.changed), own_command());
  std::fputs(comparison_text(comparison).c_str(), flags.reports.console_stream());
  std::fflush(stdout);
  if (const fs::path& file = flags.reports.path_of("--markdown"); !file.empty()) {
    write_file(file, comparison_markdown(comparison));
  }
  return exit_status(comparison);
}

bool holds_shard(const fs::path& file) {
  std::error_code missing;
  if (!fs::is_regular_file(file, missing) || is_stream(file)) return false;
  try {
    return read_json_report(file).shard.count > 1;
  } catch (const InputError&) {
    return false;
  }
}

int merge_files(const SavedResultsFlags& flags) {
  // As in "merge --json *.json". No merge wrote a shard, so it was meant as an input.
  std::vector<fs::path> inputs = flags.files;
  if (const fs::path& output = flags.reports.path_of("--json"); holds_shard(output)) {
    inputs.push_back(output);
  }
  flags.reports.claim(inputs);
  return show_and_write(merge_shards(flags.files), flags.reports);
}

void add_report_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("report", "Show saved results, or write them in another format");
  auto flags = std::make_shared<SavedResultsFlags>();
  command->add_option("FILE", flags->files.emplace_back(), "Results from run --json")
      ->type_name("")
      ->required();
  add_report_flags(*command, flags->reports);
  command->callback([&chosen, flags] {
    chosen = [flags] {
      flags->reports.claim(flags->files);
      return show_and_write(read_json_report(flags->files.front()), flags->reports);
    };
  });
}

void add_merge_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("merge", "Join the results of a gate's shards");
  auto flags = std::make_shared<SavedResultsFlags>();
  command->add_option("FILE", flags->files, "Each shard's results, from run --json")
      ->type_name("")
      ->required();
  add_report_flags(*command, flags->reports);
  command->callback([&chosen, flags] { chosen = [flags] { return merge_files(*flags); }; });
}

void add_compare_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("compare", "Compare results with a baseline, and fail on a regression");
  auto flags = std::make_shared<CompareFlags>();
  command->add_option("BASE", flags->base, "Results from before the change")
      ->type_name("")
      ->required();
  command->add_option("NEW", flags->changed, "Results from after it")->type_name("")->required();
  add_report_flags(*command, flags->reports, "--markdown");
  command->callback([&chosen, flags] { chosen = [flags] { return compare_files(*flags); }; });
}

}  // namespace

void add_results_commands(CLI::App& app, Action& chosen) {
  add_report_command(app, chosen);
  add_merge_command(app, chosen);
  add_compare_command(app, chosen);
}

}  // namespace deoptcheck::runner
