#pragma once

// A test's run script. For each VM it calls this program back, which leaves word in the work
// directory of how that went.

#include "harness/host/launch/run_step.h"

namespace deoptcheck::run_test {

// The command that a run script calls back, which is hidden from users.
constexpr const char* kRunStepCommand = "run-test-vm";

struct ScriptRun {
  Captured output;
  ScriptFacts facts;
  std::optional<Refusal> refusal;  // the script was ended at the step that met it
};

// The script gets `flags`. Throws InputError or Cancelled.
ScriptRun run_script(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                     const std::vector<std::string>& flags, const Listening& listening);

// The other side of that: runs one VM, and gives the status to exit with. It ends the script if
// the VM cannot be run, as for an `unknown_flag` that is not empty.
int run_script_step(const RunOptions& options, const BuiltTest& test,
                    const std::string& unknown_flag);

}  // namespace deoptcheck::run_test
