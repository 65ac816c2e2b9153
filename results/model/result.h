#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/model/reason.h"

namespace deoptcheck {

// What VMDebug.getMethodTracingMode() gives around a trace.
struct TracingModes {
  int before = 0;
  int during = 1;
  int after = 0;

  bool operator==(const TracingModes&) const = default;
};

// What an optimizing compiler had removed from one piece of code, by its own log.
struct Removed {
  int allocations = 0;
  int locks = 0;

  auto operator<=>(const Removed&) const = default;  // NOLINT(modernize-use-nullptr): no pointers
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
  Removed removed = {};
  std::optional<Forcing> forced_by = {};
  std::string compile_id = {};  // of the first such frame's code; not saved

  const std::string& compiled_method() const {
    return inlined_into.empty() ? method : inlined_into;
  }
  bool operator==(const Deopt&) const = default;
};

// What a sweep did with one method's sites.
struct MethodCoverage {
  std::string method;
  int sites = 0;  // one for each instruction
  int reached = 0;
  int proven = 0;
  std::map<SiteMiss, int> unproven;  // of the reached sites
  int unhooked = 0;                  // sites that got no hook, and so may have been reached too

  bool operator==(const MethodCoverage&) const = default;
};

struct TrapCount {
  int64_t planted = 0;
  int64_t taken = 0;

  TrapCount& operator+=(const TrapCount& other) {
    planted += other.planted;
    taken += other.taken;
    return *this;
  }
  bool operator==(const TrapCount&) const = default;
};

// Stands in place of the VM's reason for the trap of a branch that the harness added.
constexpr std::string_view kAddedBranch = "added_branch";

// What `speculate` did with the uncommon traps in one method's bytecode.
struct MethodTraps {
  std::string method;
  std::map<std::string, TrapCount> by_reason;
  std::map<SiteMiss, int> missed;  // what was not tried, or was taken and does not count

  bool operator==(const MethodTraps&) const = default;
};

// The methods of the user's code that a run had in compiled code, by themselves or inlined.
struct MethodCounts {
  int64_t compiled = 0;
  int64_t proven = 0;  // of those: a frame that held it was deoptimized

  bool operator==(const MethodCounts&) const = default;
};

// The entry of a known-failures file that covers a run.
struct KnownFailure {
  std::string entry;  // as FILE:LINE:COLUMN
  std::string reason;

  bool operator==(const KnownFailure&) const = default;
};

// What tells a run from the others of its gate. Its repetitions share it. A case that could not be
// read or built has a single run, with no check, tier or trigger.
struct RunKey {
  std::string case_name;
  std::string check;
  std::string vm;
  std::string option_set;
  std::optional<Tier> tier;
  std::optional<Trigger> trigger;

  auto operator<=>(const RunKey&) const = default;  // NOLINT(modernize-use-nullptr): no pointers
};

// One check, on one VM, at one tier, under one trigger.
struct RunName : RunKey {
  std::string case_path = {};
  int repetition = 0;

  bool operator==(const RunName&) const = default;
};

// What was found out about a failure, for grouping it with its like.
struct Diagnosis {
  std::string symptom;   // without what differs from one program or process to the next
  std::string cured_by;  // a VM option with which the run passes
  bool at_safepoint = false;
  std::string wrong_value = {};  // a sentence on the first that differs in a frame

  bool operator==(const Diagnosis&) const = default;
};

// A run and its verdict, which only the judge and the reader of saved results give, once.
class RunResult : public RunName {
 public:
  RunResult(RunName name, Verdict verdict, std::optional<Reason> reason = std::nullopt)
      : RunName(std::move(name)), verdict_(verdict), reason_(reason) {}

  Verdict verdict() const { return verdict_; }
  // None for a pass, or in a file from before reasons were recorded.
  std::optional<Reason> reason() const { return reason_; }

  std::string expected;  // JSON text; empty if there is none
  std::string actual;
  std::string outcome_digest;  // of all that a pass was compared with, which `actual` cuts short
  std::optional<TracingModes> tracing;
  std::vector<Deopt> deopts;
  std::vector<MethodCoverage> coverage;
  std::vector<MethodTraps> traps;
  MethodCounts methods;
  std::vector<std::string> unproven_methods;  // under stress
  std::string profile_trouble;                // why `speculate` could not edit the VM's profile
  std::string other_call;  // the call with other arguments that went wrong, as Java source
  std::vector<std::string> left_out;  // what differs between sound runs, and was not compared
  bool one_pass = false;              // a program that was run once, in a VM of its own
  std::string message;
  std::string place;  // where it went wrong, as in "after deoptimizing Graph.link(I)I at bci 31"
  std::optional<Deopt> wrong_after;  // that deoptimization
  // Of a failure: the VM as it describes its build, and all that it was started with.
  std::string vm_build;
  std::vector<std::string> vm_options;
  Diagnosis diagnosis;
  std::optional<bool> repeated_alone;
  std::vector<std::string> artifacts;
  std::string reproduce;
  std::optional<KnownFailure> known_failure;  // also on a pass, which shows that it is fixed
  double seconds = 0;

  bool operator==(const RunResult&) const = default;

 private:
  Verdict verdict_;
  std::optional<Reason> reason_;
};

int64_t proven_deopts(const RunResult& result);

// Red, but listed among the known failures, so it does not fail the gate.
bool is_known_failure(const RunResult& result);

inline const RunKey& key_of(const RunName& name) { return name; }

// As in "escape/graph  link(3)  optimized, sweep  hotspot-17.0.15".
std::string describe(const RunKey& key);

// As in "Graph.link(I)I at bci 31 (Graph.java:14)".
std::string describe(const Deopt& deopt);

// As in "link(3)  optimized, sweep  hotspot-17.0.15".
std::string describe_run(const RunName& name);

// Among a failure's artifacts: what repeats it under gdb.
constexpr std::string_view kDebugScriptName = "debug.sh";

constexpr std::string_view kOnePassRemark = "made in one pass, in a VM of its own";

// What, where, and what to type next: the lines below a failure's heading, unindented.
std::string explain(const RunResult& result, std::string_view program = "deoptcheck");

}  // namespace deoptcheck
