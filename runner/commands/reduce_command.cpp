#include <fmt/format.h>

#include "fuzz/reduce/jtreg.h"
#include "runner/commands/commands.h"
#include "runner/commands/plan_flags.h"
#include "runner/commands/report_flags.h"
#include "runner/gate/interrupt.h"
#include "support/error.h"
#include "support/output_guard.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

struct ReduceFlags {
  VmFlags vms;
  PlanFlags plan;
  fuzz::ReductionTask task;
  bool writes_jtreg = false;
};

void show_line(const std::string& line) {
  std::puts(printable(line).c_str());
  std::fflush(stdout);
}

CaseLocation only_case(const std::vector<CaseLocation>& cases) {
  if (cases.size() == 1) return cases.front();
  throw InputError(fmt::format("reduce takes one case, and there are {}", cases.size()));
}

// The reducer replaces what is there, so that must not be someone's own case.
void claim_output(const fuzz::ReductionTask& task) {
  const fs::path& out = task.out;
  OutputGuard().reads(task.location.path).clears("--out", out).check();
  make_directory(out);
  if (!fs::is_empty(out)) throw InputError(out.string() + ": --out must be empty or new");
}

void add_jtreg_test(const Layout& layout, const fuzz::ReductionTask& task,
                    const fuzz::Reduction& reduction) {
  const fs::path directory = task.out / "jtreg";
  fuzz::write_jtreg_test(layout, reduction, directory);
  show_line(fmt::format("jtreg:    jtreg -jdk:{} {}",
                        shell_quote(reduction.vm.install.home.string()),
                        shell_quote((directory / "DeoptTest.java").string())));
  show_line(
      fuzz::jtreg_test_fails(reduction, directory, task.settings)
          ? "the jtreg test fails on this VM, as it should"
          : "warning: the jtreg test passes on this VM; the failure needs the harness's control "
            "over compilation or tracing");
}

int reduce_case(ReduceFlags& flags) {
  const Layout layout = Layout::of_this_program();
  fuzz::ReductionTask& task = flags.task;
  task.location = only_case(flags.plan.cases(layout));
  task.settings = flags.vms.settings();
  task.selection = flags.plan.selection();
  task.report = show_line;
  claim_output(task);
  catch_interrupts();
  try {
    const std::optional<fuzz::Reduction> reduction = fuzz::reduce(layout, task);
    if (!reduction) {
      throw InputError(task.location.path.string() +
                       ": no run fails, crashes or hangs, so there is nothing to reduce");
    }
    show_line(fmt::format("\nreduced from {} to {} lines in {} tries{}: {}\n{}\n{}",
                          reduction->lines_before, reduction->files.lines(), reduction->tries,
                          reduction->is_minimal ? "" : " (it may shrink further)",
                          task.out.string(), describe_run(reduction->failure),
                          trim(explain(reduction->failure, own_command()))));
    if (flags.writes_jtreg) add_jtreg_test(layout, task, *reduction);
    return 0;
  } catch (const Cancelled&) {
    show_line(fs::is_empty(task.out) ? "stopped"
                                     : "stopped: the smallest case so far is " + task.out.string());
    return 2;
  }
}

}  // namespace

void add_reduce_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand("reduce", "Shrink a failing case");
  auto flags = std::make_shared<ReduceFlags>();
  flags->plan.add_to(*command);
  for (const char* name : {"--filter", "--shard"}) {
    command->remove_option(command->get_option(name));
  }
  command->get_option("PATH")->description("The case")->required();
  command->add_option("--out", flags->task.out, "A new directory for the reduced case")
      ->type_name("DIR")
      ->required();
  command->add_option("--time", flags->task.seconds, "Try nothing after this long (default: 300)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e7).description(""));
  command->add_flag("--jtreg", flags->writes_jtreg, "Also write a standalone test to DIR/jtreg");
  flags->vms.add_to(*command);
  command->callback([&chosen, flags] { chosen = [flags] { return reduce_case(*flags); }; });
}

}  // namespace deoptcheck::runner
