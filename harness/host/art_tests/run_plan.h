#pragma once

#include <variant>

#include "harness/host/art_tests/run_options.h"
#include "harness/host/art_tests/script_process.h"

namespace deoptcheck::run_test {

// Where a test's output is when a shell command of its run.py looks for it.
constexpr const char* kStdoutFileName = "test-stdout.txt";
constexpr const char* kStderrFileName = "test-stderr.txt";

struct ShellStep {
  std::string command;
  std::optional<int> expected_code;  // any will do if there is none
};

// The steps that run a built test, each in the test's directory.
struct RunPlan {
  struct Step {
    std::variant<RunOptions, ShellStep> action;
    std::vector<std::string> environment = {};  // NAME=VALUE
  };

  std::vector<Step> steps;
  std::string expected_stdout = "expected-stdout.txt";
  std::string expected_stderr = "expected-stderr.txt";
};

// Asks the test's run.py, or else gives one VM with these options. `location` is the work directory
// as the VM sees it. Throws UnsupportedTest, NoInterpreter, and InputError for a faulty script.
RunPlan plan_run(ScriptPlace place, const RunOptions& options, const std::string& location);

}  // namespace deoptcheck::run_test
