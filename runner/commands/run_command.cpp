#include "runner/commands/commands.h"
#include "runner/commands/plan_flags.h"
#include "runner/commands/report_flags.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/scheduler.h"
#include "runner/prof/session.h"

namespace deoptcheck::runner {
namespace {

struct RunFlags {
  VmFlags vms;
  PlanFlags plan;
  ReportFlags reports;
  Console::Options console;
  int jobs = available_processors();
  bool allow_unproven = false;
  bool fail_fast = false;
  bool profile = false;
  fs::path profile_directory;
};

void run_plan(const RunFlags& flags, Console& console, Report& report) {
  const Selection selection = flags.plan.selection();
  Settings settings = flags.vms.settings();
  settings.idle_workers = 3 * static_cast<size_t>(flags.jobs);
  report.seed = settings.seed;
  report.shard = selection.shard;

  const Layout layout = Layout::of_this_program();
  Session session(layout, std::move(settings));
  report.vms = session.describe_vms();
  const std::vector<Run> plan = make_plan(flags.plan.cases(layout), session.vms(), selection,
                                          session.builder(), stop_requested);
  if (stop_requested()) throw Cancelled();
  if (plan.empty()) std::fputs("deoptcheck: no run matches the paths and flags\n", stderr);

  for (const Run& run : plan) console.expect(run.blank_result().case_name);
  execute_plan(session, plan, flags.jobs, [&](size_t position, const RunResult& result) {
    report.add(position, result);
    console.show(result);
    if (flags.fail_fast && exit_status(report) == 1) request_stop();
  });
  report.complete = report.summary.runs() == std::ssize(plan);
}

int run_gate(RunFlags& flags) {
  if ((flags.profile || !flags.profile_directory.empty()) && !prof::is_being_profiled()) {
    return prof::profile_this_run(flags.profile_directory);
  }
  const auto start = std::chrono::steady_clock::now();
  flags.reports.require_writable();
  catch_interrupts();
  flags.console.program = own_command();
  Console console(stdout, flags.console);
  Report report;
  report.allow_unproven = flags.allow_unproven;
  try {
    run_plan(flags, console, report);
  } catch (const Cancelled&) {
    report.complete = false;
  }
  const auto elapsed = std::chrono::steady_clock::now() - start;
  report.seconds = std::chrono::ceil<std::chrono::milliseconds>(elapsed).count() / 1000.0;
  console.finish(report);
  return flags.reports.write(report);
}

}  // namespace

void add_run_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("run", "Run cases and prove their deoptimizations");
  auto flags = std::make_shared<RunFlags>();
  flags->plan.add_to(*command);
  flags->vms.add_to(*command);
  flags->reports.add_to(*command);
  command->add_option("-j,--jobs", flags->jobs, "Runs at a time (default: one for each processor)")
      ->type_name("N")
      ->check(CLI::Range(1, 4096).description(""));
  command->add_flag("--allow-unproven", flags->allow_unproven,
                    "Unproven runs do not fail the gate");
  command->add_flag("--fail-fast", flags->fail_fast, "Stop at the first red run");
  command->add_flag("--coverage", flags->console.coverage, "Show each sweep's coverage by method");
  command->add_flag("--profile", flags->profile, "Record with perf, and show which code ran");
  command->add_option("--profile-dir", flags->profile_directory, "Also keep the recording here")
      ->type_name("DIR");
  command->add_flag("-v,--verbose", flags->console.verbose, "Show every run");
  command->callback([&chosen, flags] { chosen = [flags] { return run_gate(*flags); }; });
}

}  // namespace deoptcheck::runner
