#pragma once

#include "runner/run_test/capture.h"
#include "runner/run_test/test_site.h"

namespace deoptcheck::run_test {

// Runs a built test on the VM. If that cannot be done, the work directory then holds the reason.
// Throws InputError if the device fails.
Captured run_on_vm(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                   const Listening& listening);

// The same through the test's own run script, which gets `flags` and calls back for the VM.
Captured run_by_script(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                       const std::vector<std::string>& flags, const Listening& listening);

// The command that a run script calls back, which is hidden from users.
constexpr const char* kRunStepCommand = "run-test-vm";
int run_step_command(const std::vector<std::string>& arguments);

// Why the test could not be run, or "".
std::string reason_to_skip(const BuiltTest& test);

}  // namespace deoptcheck::run_test
