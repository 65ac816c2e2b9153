#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/model/kinds.h"

namespace deoptcheck {

// What VMDebug.getMethodTracingMode() gives around a trace.
struct TracingModes {
  int before = 0;
  int during = 1;
  int after = 0;

  bool operator==(const TracingModes&) const = default;
};

// Physical frames that were proven to have left compiled code at one place.
struct Deopt {
  std::string method;  // the innermost of the case's methods, as in Counter.sum(I)I
  int bci = -1;        // in the class file as compiled; -1 where the VM does not tell
  Tier from = Tier::kOptimized;
  int64_t count = 1;
  std::string evidence;
  std::string reason;        // the VM's, if it deoptimized of its own accord
  std::string inlined_into;  // the method that the frame was compiled for, if another
  std::string source_file;
  int line = 0;
  bool is_caller = false;  // the generated caller of `around`, which provenDeopts leaves out

  bool operator==(const Deopt&) const = default;
};

// What a sweep did with one method's sites.
struct MethodCoverage {
  std::string method;
  int sites = 0;
  int reached = 0;
  int proven = 0;
  std::map<std::string, int> unproven;  // reached sites, by the reason

  bool operator==(const MethodCoverage&) const = default;
};

// The entry of a known-failures file that covers a run.
struct KnownFailure {
  std::string entry;  // as FILE:LINE:COLUMN
  std::string reason;

  bool operator==(const KnownFailure&) const = default;
};

// One check, on one VM, at one tier, under one trigger. A case that could not be read or built has
// a single result, with no check, tier or trigger.
struct RunResult {
  std::string case_name;
  std::string case_path;
  std::string check;
  std::string vm;
  std::string option_set;
  std::optional<Tier> tier;
  std::optional<Trigger> trigger;
  int repetition = 0;

  Verdict verdict = Verdict::kError;
  std::string expected;  // JSON text; empty if there is none
  std::string actual;
  std::optional<TracingModes> tracing;
  std::vector<Deopt> deopts;
  std::vector<MethodCoverage> coverage;
  std::string message;
  std::string place;  // where it went wrong, as in "after deoptimizing Graph.link(I)I at bci 31"
  std::optional<bool> repeated_alone;
  std::vector<std::string> artifacts;
  std::string reproduce;
  std::optional<KnownFailure> known_failure;  // also on a pass, which shows that it is fixed
  double seconds = 0;

  bool operator==(const RunResult&) const = default;
};

int64_t proven_deopts(const RunResult& result);

// Red, but listed among the known failures, so it does not fail the gate.
bool is_known_failure(const RunResult& result);

// What tells a run from the others of its gate. Its repetitions share it.
struct RunKey {
  std::string case_name;
  std::string check;
  std::string vm;
  std::string option_set;
  std::optional<Tier> tier;
  std::optional<Trigger> trigger;

  auto operator<=>(const RunKey&) const = default;  // NOLINT(modernize-use-nullptr): no pointers
};
RunKey key_of(const RunResult& result);
// A result with these names, and no verdict yet.
RunResult result_named(const RunKey& key);

// As in "escape/graph  link(3)  optimized, sweep  hotspot-17.0.15".
std::string describe(const RunKey& key);

// As in "Graph.link(I)I at bci 31 (Graph.java:14)".
std::string describe(const Deopt& deopt);

// As in "link(3)  optimized, sweep  hotspot-17.0.15".
std::string describe_run(const RunResult& result);

// What, where, and what to type next: the lines below a failure's heading, unindented.
std::string explain(const RunResult& result, std::string_view program = "deoptcheck");

}  // namespace deoptcheck
