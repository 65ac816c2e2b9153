#pragma once

// Judges a test that was started with its VM's own launcher, as run-test does.

#include <optional>
#include <string>
#include <vector>

#include "harness/model/refusal.h"
#include "results/model/result.h"
#include "support/process.h"

namespace deoptcheck {

constexpr size_t kMaxLaunchOutputBytes = size_t{64} << 20;

// How a command ended. The status of one that was cut short says nothing.
struct CommandEnd {
  enum class Cut { kNone, kTimeout, kTooMuchOutput };

  ExitStatus status = {};
  Cut cut = Cut::kNone;
  int expected_code = 0;
  std::string command = {};  // with what it printed, if it is a shell command of a run.py

  bool ok() const {
    return status.signal == 0 && status.code == expected_code && cut == Cut::kNone;
  }
};

struct ComparedOutput {
  std::string file_name;
  std::string expected;  // as it is in the file
  std::string actual;
};

// What a test's run script did.
struct ScriptFacts {
  std::vector<ExitStatus> vm_ends;  // of each VM that ran to its own end
  bool looks_at_statuses = false;
};

struct LaunchFacts {
  enum class Purpose { kCompare, kBuild, kRun };

  Purpose purpose = Purpose::kCompare;
  std::optional<std::string> build_error;
  // Why the test was not started, or was given up on the way. All else is from before that.
  std::optional<Refusal> refusal;
  CommandEnd end;  // of the script, or else of the VM
  std::optional<ScriptFacts> script;
  std::vector<ComparedOutput> outputs;
  std::optional<CommandEnd> check;  // of the check script, which then replaces the comparison
};

RunResult judge_launch(RunName name, const LaunchFacts& facts);

// Whether the test was built and ran well to its end, so that its output may become the expected.
bool ran_soundly(const LaunchFacts& facts);

// Equal but for a CR before an LF, and a byte order mark in the expected text.
bool is_expected_text(std::string_view expected, std::string_view actual);

}  // namespace deoptcheck
