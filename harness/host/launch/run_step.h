#pragma once

#include "harness/host/launch/capture.h"
#include "harness/host/launch/test_site.h"

namespace deoptcheck::run_test {

// Runs a built test on the VM. Throws InputError if the device fails.
Captured run_on_vm(const TestSite& site, const BuiltTest& test, const Listening& listening);

// The test's natives, or its steps, leave word in the work directory if the VM cannot run it.
void note_unsupported(const fs::path& work, std::string_view reason);
std::optional<Refusal> noted_unsupported(const fs::path& work);

std::string as_shell_line(const CommandWords& words, std::string (*quote)(std::string_view));

}  // namespace deoptcheck::run_test
