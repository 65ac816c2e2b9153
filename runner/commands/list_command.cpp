#include <fmt/format.h>

#include "harness/judge/ruling.h"
#include "runner/commands/commands.h"
#include "runner/commands/plan_flags.h"
#include "runner/gate/sharding.h"

namespace deoptcheck::runner {
namespace {

struct ListFlags {
  VmFlags vms;
  PlanFlags plan;
};

int list_plan(const ListFlags& flags) {
  const Selection selection = flags.plan.selection();
  const Layout layout = Layout::of_this_program();
  Session session(layout, flags.vms.settings());
  const std::vector<CaseLocation> cases = flags.plan.cases(layout);
  const std::vector<Run> plan =
      make_plan(cases, session.vms(), selection, session.builder(), session.settings().cancelled);
  print_notes(notes_on_selection(selection, cases, plan));
  const std::vector<size_t> places = places_of(flags.plan.shard(), plan.size());
  int status = places.empty() ? 2 : 0;
  if (places.empty()) std::fputs("deoptcheck: no run matches the paths and flags\n", stderr);
  for (const size_t place : places) {
    const Run& run = plan[place];
    const RunName name = run.name();
    std::string line = name.case_name + "  " + describe_run(name);
    bool is_bad = false;
    if (run.refused) {
      const RunResult result = judge(name, run.refused->refusal);
      line += fmt::format("  {}: {}", name_of(result.verdict()), result.message);
      is_bad = result.verdict() == Verdict::kError;
    }
    std::fprintf(is_bad ? stderr : stdout, "%s\n", printable(line).c_str());
    if (is_bad) status = 2;
  }
  return status;
}

}  // namespace

void add_list_command(CLI::App& app, Action& chosen) {
  CLI::App* command =
      app.add_subcommand("list", "Show the plan, one run a line, without running it");
  auto flags = std::make_shared<ListFlags>();
  flags->plan.add_to(*command);
  flags->vms.add_to(*command);
  command->callback([&chosen, flags] { chosen = [flags] { return list_plan(*flags); }; });
}

}  // namespace deoptcheck::runner
