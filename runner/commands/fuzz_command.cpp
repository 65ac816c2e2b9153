#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <set>

#include "fuzz/campaign/campaign.h"
#include "runner/commands/commands.h"
#include "runner/commands/plan_flags.h"
#include "runner/commands/report_flags.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/scheduler.h"
#include "runner/gate/tested.h"
#include "runner/gate/ticker.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

struct FuzzFlags {
  VmFlags vms;
  PlanFlags plan;
  ReportFiles reports;
  fuzz::CampaignOptions options;
  bool mutates = false;
};

// On a terminal a status line that changes, and in a log a line now and then.
class CampaignDisplay {
 public:
  explicit CampaignDisplay(std::FILE* out) : out_(out) {}

  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

  void print(std::string_view text) {
    if (std::exchange(status_shown_, false)) std::fputs("\r\x1b[K", out_);
    std::fputs(printable(text).c_str(), out_);
    std::fflush(out_);
  }

  void show_progress(const fuzz::Campaign& campaign) {
    for (const auto& [name, elapsed] : campaign.running()) {
      if (const std::string line = long_runs_.notice(name, elapsed); !line.empty()) print(line);
    }
    if (seconds() - shown_at_ < (is_terminal_ ? 0.2 : 10)) return;
    shown_at_ = seconds();
    const fuzz::CampaignCounts& counts = campaign.counts();
    print(fmt::format(
        "[{:.0f} s] {} programs, {:.0f} a minute; {} proven deopts; {} findings{}", shown_at_,
        counts.programs, (counts.programs - counts.resumed) * 60 / shown_at_,
        campaign.summary().proven_deopts(), campaign.findings().size(), is_terminal_ ? "" : "\n"));
    status_shown_ = is_terminal_;
  }

  void show_start(const fuzz::Campaign& campaign) {
    if (campaign.counts().unvouched == 0) return;
    print(
        fmt::format("the journal does not say which build of the VM ran {} of its green programs, "
                    "so they count only once they have run again\n",
                    campaign.counts().unvouched));
  }

  void show_finding(const fuzz::Finding& finding) {
    const RunResult& result = finding.examples.front();
    print(fmt::format("[{:.0f} s] FOUND {}\n  {}  {}\n", seconds(), finding.signature,
                      result.case_name, describe_run(result)));
    print(indent_lines(explain(result, own_command())));
  }

  void show_end(fuzz::Campaign& campaign) {
    for (const auto& [signature, finding] : campaign.findings()) {
      print(fmt::format("\n{}\n  programs: {}; {}\n", signature, finding.programs.size(),
                        finding.status));
      if (fs::exists(finding.directory)) print(fmt::format("  {}\n", finding.directory.string()));
    }
    const fuzz::CampaignCounts& counts = campaign.counts();
    print(fmt::format("\n{} programs, {} with a proven deoptimization", counts.programs,
                      counts.proven));
    if (counts.resumed > 0) print(fmt::format("; {} from earlier sittings", counts.resumed));
    if (counts.discarded > 0) print(fmt::format("; {} invalid mutants dropped", counts.discarded));
    print(campaign.report().complete ? "\n" : "\nstopped: the same command goes on from here\n");
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::FILE* out_;
  Clock::time_point start_ = Clock::now();
  bool is_terminal_ = ::isatty(::fileno(out_)) == 1;
  bool status_shown_ = false;
  double shown_at_ = 0;
  LongRuns long_runs_;
};

// The flags that were given, without those that only say how long to go on and where to write.
std::string deciding_flags(const CLI::App& command, const ReportFiles& reports) {
  static const std::set<std::string> others = {
      "--out",   "--time",      "--first", "--programs",  "--keep",
      "--shard", "--artifacts", "--jobs",  "--fail-fast", "--reduce-time"};
  std::vector<std::string> words;
  for (const CLI::Option* option : command.get_options()) {
    if (others.contains(option->get_name()) || reports.has_flag(option->get_name())) continue;
    for (const std::string& value : option->results()) {
      if (option->get_positional()) {
        words.push_back(shell_quote(value));
      } else {
        const bool is_flag = option->get_expected_min() == 0;
        words.push_back(option->get_name() + (is_flag ? "" : '=' + shell_quote(value)));
      }
    }
  }
  return fmt::format("{}", fmt::join(words, " "));
}

int run_campaign(FuzzFlags& flags) {
  CampaignDisplay display(flags.reports.console_stream());
  fuzz::CampaignOptions& options = flags.options;
  std::vector<fs::path> inputs = inputs_of(flags.plan, flags.vms);
  inputs.insert(inputs.end(), {options.feature_directory, options.out});
  flags.reports.withdraw(inputs);
  const Layout layout = Layout::of_this_program();
  options.settings = flags.vms.settings();
  options.reported_settings = gate_settings_of(options.settings);
  options.selection = flags.plan.selection();
  options.shard = flags.plan.given_shard();
  if (flags.mutates) options.mutated_cases = flags.plan.cases(layout);
  make_directory(options.out);
  flags.reports.check(inputs);
  catch_interrupts();

  try {
    fuzz::Campaign campaign(layout, options,
                            {[&](const fuzz::Campaign& running) { display.show_progress(running); },
                             [&](const fuzz::Finding& finding) { display.show_finding(finding); },
                             [&](const std::string& line) { display.print(line + '\n'); }});
    // By now the journal is there, also in a new campaign.
    flags.reports.check(inputs);
    display.show_start(campaign);
    {
      const Ticker ticker([&] { campaign.show_progress(); });
      campaign.search();
    }
    campaign.triage();
    Report& report = campaign.report();
    report.seconds = std::ceil(display.seconds() * 1000) / 1000;
    display.show_end(campaign);
    Console::Options console;
    console.program = own_command();
    Console(flags.reports.console_stream(), console).finish(report);
    return flags.reports.write(report);
  } catch (const Cancelled&) {
    display.print("stopped before the first program\n");
    return 2;
  }
}

void add_campaign_flags(CLI::App& command, fuzz::CampaignOptions& options) {
  const auto add_number = [&](const char* flag, auto& value, const char* type, double least,
                              double most, const char* help) {
    return command.add_option(flag, value, help)
        ->type_name(type)
        ->check(CLI::Range(least, most).description(""));
  };
  command.add_option("--out", options.out, "Holds the findings, and lets a campaign be resumed")
      ->type_name("DIR")
      ->required();
  add_number("--time", options.seconds, "SECONDS", 0.001, 1e9,
             "Start no program after this long (default: go on until stopped)");
  add_number("--programs", options.programs, "N", 1, 1e15,
             "Stop after N programs, over all shards");
  add_number("--first", options.first, "N", 0, 1e15,
             "The number of the first program (default: 0)");
  add_number("--runs", options.runs, "N", 1, 1e6,
             "Tier and trigger pairs to run each program under (default: 1)");
  add_number("--reduce-time", options.reduce_seconds, "SECONDS", 0, 1e7,
             "Limit for reducing each finding; 0 for no reduction (default: 300)");
  add_number("--mutants", options.mutant_percent, "PERCENT", 0, 100,
             "The share of mutants among the programs (default: 50)")
      ->needs("--mutate");
  options.jobs = available_processors();
  add_number("-j,--jobs", options.jobs, "N", 1, 4096,
             "Programs at a time (default: one for each processor)");
  command.add_option("--features", options.features, "Only these features, besides the core")
      ->type_name("LIST")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option("--feature-dir", options.feature_directory, "Use these *.feature files")
      ->type_name("DIR");
  command.add_flag("--keep", options.keeps_all, "Keep green programs too");
  command.add_flag("--fail-fast", options.fails_fast, "Stop searching at the first finding");
  command.add_flag("--allow-unproven", options.allows_unproven, "Unproven runs are no findings");
}

}  // namespace

void add_fuzz_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("fuzz", "Generate programs to find new bugs");
  auto flags = std::make_shared<FuzzFlags>();
  flags->plan.add_to(*command);
  for (const char* name : {"--filter", "--check", "--repeat"}) {
    command->remove_option(command->get_option(name));
  }
  command->add_flag("--mutate", flags->mutates, "Also run mutants of existing cases");
  command->get_option("PATH")
      ->description("The cases to mutate (default: the built-in cases)")
      ->needs("--mutate");
  command->get_option("--shard")->description("Take every Nth program, from the Ith; I from 0");
  add_campaign_flags(*command, flags->options);
  flags->vms.add_to(*command);
  add_report_flags(*command, flags->reports);
  command->callback([&chosen, flags, command] {
    flags->options.flags = deciding_flags(*command, flags->reports);
    chosen = [flags] { return run_campaign(*flags); };
  });
}

}  // namespace deoptcheck::runner
