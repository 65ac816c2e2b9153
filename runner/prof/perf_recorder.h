#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/process.h"

namespace deoptcheck::runner::prof {

struct Sampling {
  // A clock, since virtual machines seldom have hardware counters.
  std::string event = "cpu-clock";
  unsigned frequency = 4000;
  bool call_graph = false;
  bool kernel = false;
};

// Runs a command under `perf record`, and returns how the command ended. Ctrl-C ends only the
// command. If there is no recording, the InputError says why and what to do.
ExitStatus record_with_perf(Command command, const Sampling& sampling, const fs::path& recording);

// What to do when perf has not recorded. `error` is the errno of opening an event, or 0.
std::string advice_on_perf_access(int error, std::optional<int> paranoid, bool wants_kernel);

}  // namespace deoptcheck::runner::prof
