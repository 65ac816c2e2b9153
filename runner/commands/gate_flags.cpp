#include "runner/commands/gate_flags.h"

#include <fmt/format.h>

#include "runner/commands/report_flags.h"

namespace deoptcheck::runner {

void add_gate_flags(CLI::App& command, GateOptions& gate, Console::Options& console,
                    bool& bisects) {
  add_report_flags(command, gate.reports);
  command.add_flag("--allow-unproven", gate.allow_unproven, "Unproven runs do not fail the gate");
  command
      .add_option("--known-failures", gate.known_failures,
                  "Red runs listed here do not fail the gate")
      ->type_name("FILE");
  command.add_flag("--fail-fast", gate.fail_fast, "Stop at the first red run");
  command.add_flag("--bisect", bisects,
                   "For git bisect run: exit with 125, not 2, if the VM cannot be tested");
  command.add_flag("--coverage", console.coverage,
                   "Show the coverage of sites and traps by method");
  command.add_flag("-v,--verbose", console.verbose, "Show every run");
}

int status_for(bool bisects, const Action& gate) {
  if (!bisects) return gate();
  try {
    const int status = gate();
    return status == 2 ? kBisectSkip : status;
  } catch (const std::exception& error) {
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
    return kBisectSkip;
  }
}

}  // namespace deoptcheck::runner
