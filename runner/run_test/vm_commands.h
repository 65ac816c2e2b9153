#pragma once

#include "runner/run_test/test_site.h"

namespace deoptcheck::run_test {

// What runs a built test. Each step starts in the test's directory, and the last is the VM.
struct VmCommands {
  std::vector<std::string> environment;
  std::vector<std::vector<std::string>> steps;
  std::string unsupported;  // or else why there are none
};

// `location` is the work directory as the VM sees it. Throws InputError.
VmCommands commands_for(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                        const std::string& location);

}  // namespace deoptcheck::run_test
