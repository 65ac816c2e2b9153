#pragma once

// What the runner tells a worker.

#include <optional>
#include <string>
#include <vector>

#include "harness/model/manifest.h"
#include "harness/model/value.h"
#include "results/model/kinds.h"

namespace deoptcheck {

// Who decides what the VM compiles.
enum class Compilation {
  kForced,
  kForcedLoops,  // for a VM that must be prepared at its start to enter loops at once
  kVmDecides,
  kNever,
};

// How to start a VM. Workers with equal launches can stand in for each other.
struct Launch {
  std::string family;
  std::string vm_library;
  std::string shim;
  std::string runtime_jar;
  std::vector<std::string> options;
  Compilation compilation = Compilation::kForced;

  bool operator==(const Launch&) const = default;
};

// One run.
struct Request {
  std::string jar;
  std::string manifest_file;
  std::vector<std::string> resources;
  // An ART test looks for this jar in $DEX_LOCATION, under this name.
  std::string extra_jar;
  std::string extra_jar_name;

  Entry entry;
  bool is_program = false;
  std::vector<Value> args;
  std::vector<std::vector<Value>> warmups;
  std::optional<int> warmup_calls;
  std::vector<std::string> dont_inline;

  // Runs the program's own class files once, as the java launcher would. That ends the VM.
  bool unmodified = false;
  Tier tier = Tier::kInterpreter;
  std::optional<Trigger> trigger;
  // With no trigger the body is only called, this many times.
  int64_t plain_calls = 0;
  // Brings out a dependence on identity hash codes, which are otherwise alike in every VM.
  bool shift_hash_codes = false;

  bool lists_calls = false;
  uint32_t sample_interval_micros = 0;
  uint64_t seed = 1;
  bool must_prove = false;
  int site_budget = 0;  // 0: no limit
  int sweep_group = 0;  // 0: the worker's choice
  int firings = 1;      // at each visit of Deopt.here()
  // Work that can be cut short, such as more sites or more toggles, ends after this long.
  double allowance_seconds = 0;
  // A call or a compilation that takes longer is a hang.
  double stall_seconds = 0;
  // How long the reference interpreter takes over the call, if it was asked.
  double pace_seconds = 0;
};

}  // namespace deoptcheck
