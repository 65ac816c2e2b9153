#pragma once

#include <CLI/CLI.hpp>

#include "results/formats/console.h"
#include "runner/commands/commands.h"
#include "runner/gate/gate.h"

namespace deoptcheck::runner {

// Those that `run` and `stress` share: the reports, the console, and what fails the gate.
void add_gate_flags(CLI::App& command, GateOptions& gate, Console::Options& console, bool& bisects);

// git bisect would take the status 2 for a bad commit, and blame it.
int status_for(bool bisects, const Action& gate);

}  // namespace deoptcheck::runner
