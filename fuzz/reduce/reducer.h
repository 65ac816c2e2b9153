#pragma once

#include <functional>
#include <optional>

#include "fuzz/reduce/workbench.h"

namespace deoptcheck::fuzz {

// One VM, and the runs of one case among which to look for a failure.
struct ReductionTask {
  CaseLocation location;
  Settings settings;
  Selection selection;
  fs::path out;          // holds the smallest failing case so far, whenever the work is stopped
  double seconds = 300;  // after these, no further change is tried
  std::function<void(const std::string&)> report = [](const std::string&) {};
};

struct Reduction {
  CaseFiles files;
  RunResult failure;  // of the case in `out`, in a fresh VM
  PreparedCase prepared;
  PreparedCheck check;
  VmConfig vm;
  size_t lines_before = 0;
  int tries = 0;
  bool is_minimal = false;  // no pass can shrink it further
};

// Shrinks the program, the VM options and the deopt sites while the symptom stays. Nothing if no
// run fails. Throws InputError and Cancelled.
std::optional<Reduction> reduce(const Layout& layout, const ReductionTask& task);
// With the warm javac of `compiler`.
std::optional<Reduction> reduce(const Layout& layout, const ReductionTask& task,
                                Workbench& compiler);

}  // namespace deoptcheck::fuzz
