#include <fmt/format.h>

#include "harness/host/execute/executor.h"
#include "runner/commands/gate_flags.h"
#include "runner/commands/plan_flags.h"
#include "runner/commands/report_flags.h"
#include "runner/gate/tested.h"

namespace deoptcheck::runner {
namespace {

struct StressCommandFlags {
  VmFlags vms;
  PlanFlags plan;
  StressFlags stress;
  GateOptions gate;
  Console::Options console;
  bool bisect = false;
  bool has_controls = true;
  std::vector<std::string> words;
};

// The terminal is the command's while it runs.
class QuietConsole : public Console {
 public:
  using Console::Console;
  void show_progress(const std::vector<RunInProgress>& /*runs*/) override {}
};

Settings settings_for(const StressCommandFlags& flags) {
  Settings settings = flags.vms.settings();
  if (!settings.targets.empty())
    throw InputError("stress runs its command on this machine, not on a --target");
  flags.stress.apply(settings);
  const fs::path program = flags.words.front();
  if (!settings.names_vms && program.filename() == "java") {
    const std::optional<fs::path> found =
        program.has_parent_path() ? program : find_on_path("java");
    if (found) settings.vms.push_back(*found);
  }
  settings.has_controls = flags.has_controls;
  settings.idle_workers = 0;
  settings.announce_rerun = [](const std::string& purpose) {
    fmt::print(
        stderr,
        "deoptcheck: the command failed, and will now run again {} (--no-control turns that off)\n",
        purpose);
  };
  return settings;
}

void stress(const StressCommandFlags& flags, Gate& gate) {
  const Selection selection = flags.plan.selection();
  Settings settings = settings_for(flags);
  Report& report = gate.report();
  report.seed = settings.seed;
  report.settings = gate_settings_of(settings);
  report.selection = selection.as_flags();
  Session session(Layout::of_this_program(), std::move(settings));
  report.vms = session.describe_vms();
  for (const VmConfig& vm : session.vms()) {
    if (vm.install.family().runs_dex())
      throw InputError(vm.install.given.string() + ": stress needs a HotSpot VM");
  }
  const std::vector<Run> plan = plan_command(flags.words, session.vms(), selection);
  if (plan.empty()) {
    throw InputError(
        "stress has the tiers tiered, baseline, optimized and osr, and the triggers stress, sweep, "
        "speculate and async");
  }
  std::vector<RunName> names(plan.size());
  std::ranges::transform(plan, names.begin(), &Run::name);
  Executor executor(session);
  gate.run(names, [&](size_t place) { return executor.execute(plan[place]); });
}

int run_stress(StressCommandFlags& flags) {
  flags.console.program = own_command();
  flags.gate.jobs = 1;
  QuietConsole console(stderr, flags.console);
  std::vector<fs::path> inputs = inputs_of(flags.plan, flags.vms);
  std::ranges::copy_if(flags.words, std::back_inserter(inputs), [](const std::string& word) {
    std::error_code is_no_path;
    return fs::is_regular_file(word, is_no_path);
  });
  Gate gate(flags.gate, inputs, console);
  try {
    stress(flags, gate);
  } catch (const Cancelled&) {
    // It was stopped before the command began, and is incomplete.
  }
  return gate.finish();
}

}  // namespace

void add_stress_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("stress", "Run any command, and deoptimize every JVM that it starts");
  auto flags = std::make_shared<StressCommandFlags>();
  flags->plan.add_combination_flags_to(*command);
  flags->vms.add_to(*command);
  flags->stress.add_to(*command);
  add_gate_flags(*command, flags->gate, flags->console, flags->bisect);
  command->add_flag("--no-control{false}", flags->has_controls,
                    "Never run the command a second time");
  command->add_option("COMMAND", flags->words, "The command and its arguments, after --")
      ->required()
      ->type_name("");
  command->callback([&chosen, flags] {
    chosen = [flags] { return status_for(flags->bisect, [&] { return run_stress(*flags); }); };
  });
}

}  // namespace deoptcheck::runner
