#pragma once

#include <string>
#include <vector>

#include "runner/prof/analysis.h"
#include "runner/prof/perf_recorder.h"

namespace deoptcheck::runner::prof {

struct Session {
  std::vector<std::string> command = {};
  Sampling sampling = {};
  // Where the recording and the code logs are kept. If empty, they are removed after the report.
  fs::path directory = {};
  Outputs outputs = {};
  // Leaves out the processes that wrote no jitdump there, unless none did.
  bool counts_only_vms = false;
};

// Each records a command, reports on it, and returns its exit status as a shell would.

// Every JVM and every node that the command starts logs its code.
int profile_command(const Session& session);

// Runs this program again with the same arguments. Only its workers are counted, and their
// compilers get no other flags than they have without a profile.
int profile_this_run(const fs::path& directory);

// Whether this process is the one that profile_this_run() started.
bool is_being_profiled();

}  // namespace deoptcheck::runner::prof
