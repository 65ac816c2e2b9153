#pragma once

// The flags that choose and tune the VM, which run-test and a test's run script both take.

#include <CLI/App.hpp>

#include "harness/host/art_tests/run_options.h"

namespace deoptcheck::run_test {

void add_run_flags(CLI::App& command, RunOptions& options);

// Those that were given to the command, without --vm and --target, which say where a VM is.
std::vector<std::string> given_run_flags(const CLI::App& command);

// CLI11 takes no long flag with one dash.
std::string with_usual_dashes(const std::string& word);

}  // namespace deoptcheck::run_test
