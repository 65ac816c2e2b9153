#include <fmt/format.h>

#include "harness/host/execute/executor.h"
#include "runner/commands/commands.h"
#include "runner/commands/gate_flags.h"
#include "runner/commands/plan_flags.h"
#include "runner/commands/report_flags.h"
#include "runner/gate/expectations.h"
#include "runner/gate/gate.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/rerun.h"
#include "runner/gate/tested.h"
#include "runner/prof/session.h"
#include "support/error.h"

namespace deoptcheck::runner {
namespace {

struct RunFlags {
  const CLI::App* command = nullptr;
  VmFlags vms;
  PlanFlags plan;
  StressFlags stress;
  GateOptions gate;
  Console::Options console;
  fs::path rerun_failed;
  bool update = false;
  bool bisect = false;
  bool profile = false;
  fs::path profile_directory;

  bool has(const char* flag) const { return command->count(flag) > 0; }

  std::vector<fs::path> inputs() const {
    std::vector<fs::path> all = inputs_of(plan, vms);
    all.insert(all.end(), {rerun_failed, gate.known_failures});
    return all;
  }
};

// The runs of all the shards.
std::vector<Run> whole_plan(const RunFlags& flags, Selection selection, const Layout& layout,
                            Session& session, std::optional<Rerun>& rerun) {
  selection.allows_unused_names = rerun.has_value();
  if (rerun && !flags.has("--repeat")) selection.repeat = rerun->repeat();
  const std::vector<CaseLocation> cases =
      rerun && !flags.has("PATH") ? rerun->cases() : flags.plan.cases(layout);
  const auto plan_cases = [&] {
    return make_plan(cases, session.vms(), selection, session.builder(), stop_requested);
  };
  if (flags.update) {
    for (const std::string& change : update_expectations(session, plan_cases())) {
      fmt::print(flags.gate.reports.console_stream(), "{}\n", printable(change));
    }
  }
  std::vector<Run> plan = plan_cases();
  if (stop_requested()) throw Cancelled();
  print_notes(notes_on_selection(selection, cases, plan));
  if (rerun) rerun->narrow(plan, session.vms(), selection);
  if (plan.empty()) {
    std::fputs(rerun ? "deoptcheck: there is no failure to run again\n"
                     : "deoptcheck: no run matches the paths and flags\n",
               stderr);
  }
  return plan;
}

void run_plan(const RunFlags& flags, Gate& gate) {
  const Selection selection = flags.plan.selection();
  Settings settings = flags.vms.settings();
  flags.stress.apply(settings);
  settings.idle_workers = 3 * static_cast<size_t>(flags.gate.jobs);
  std::optional<Rerun> rerun;
  if (flags.has("--rerun-failed")) {
    rerun.emplace(flags.rerun_failed).fill_in(settings, flags.has("--seed"));
    rerun->require_known_names(selection);
  }
  Report& report = gate.report();
  report.seed = settings.seed;
  report.settings = gate_settings_of(settings);
  report.shard = flags.plan.shard();
  report.selection = selection.as_flags();
  report.is_rerun = rerun.has_value();
  if (rerun) print_notes(rerun->notes(report.settings));

  const Layout layout = Layout::of_this_program();
  Session session(layout, std::move(settings));
  report.vms = session.describe_vms();
  const std::vector<Run> plan = whole_plan(flags, selection, layout, session, rerun);
  const auto is_test = [](const Run& run) { return run.test != nullptr; };
  if (flags.has("--target") && std::ranges::any_of(plan, is_test))
    throw InputError("jtreg tests run on this machine, not on a --target");
  for (const char* flag : {"--packages", "--place", "--min-proven"}) {
    if (flags.has(flag) && std::ranges::none_of(plan, is_test))
      throw InputError(fmt::format("{} is for jtreg tests, and none is to run", flag));
  }
  report.cases = cases_digest(plan);
  std::vector<RunName> names;
  names.reserve(plan.size());
  for (const Run& run : plan) names.push_back(run.name());
  Executor executor(session);
  gate.run(names, [&](size_t place) {
    RunResult result = executor.execute(plan[place]);
    return rerun ? rerun->refuse_untried(std::move(result), flags.gate.allow_unproven) : result;
  });
}

int run_gate(RunFlags& flags) {
  if ((flags.profile || !flags.profile_directory.empty()) && !prof::is_being_profiled()) {
    flags.gate.reports.claim(flags.inputs());
    if (flags.has("--target")) throw InputError("--profile records this machine, not a --target");
    return prof::profile_this_run(flags.profile_directory);
  }
  if (flags.has("--gdb")) flags.gate.jobs = 1;
  flags.console.program = own_command();
  Console console(flags.gate.reports.console_stream(), flags.console);
  Gate gate(flags.gate, flags.inputs(), console);
  if (flags.update && !flags.has("PATH"))
    throw InputError("--update needs the PATH of the cases to change");
  try {
    run_plan(flags, gate);
  } catch (const Cancelled&) {
    // It was stopped before its first run, and is incomplete.
  }
  return gate.finish();
}

}  // namespace

void add_run_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("run", "Run cases and prove their deoptimizations");
  auto flags = std::make_shared<RunFlags>();
  flags->command = command;
  flags->plan.add_to(*command);
  flags->vms.add_to(*command);
  flags->stress.add_to(*command);
  command
      ->add_option("-j,--jobs", flags->gate.jobs,
                   "Runs at a time (default: one for each processor)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  add_gate_flags(*command, flags->gate, flags->console, flags->bisect);
  command
      ->add_option("--rerun-failed", flags->rerun_failed,
                   "Make only the runs that failed in these JSON results")
      ->type_name("FILE");
  command->add_flag("--update", flags->update,
                    "First write the reference interpreter's results into the cases");
  command->add_flag("--profile", flags->profile, "Record with perf, and show which code ran");
  command->add_option("--profile-dir", flags->profile_directory, "Also keep the recording here")
      ->type_name("DIR");
  command->callback([&chosen, flags] {
    chosen = [flags] { return status_for(flags->bisect, [&] { return run_gate(*flags); }); };
  });
}

}  // namespace deoptcheck::runner
