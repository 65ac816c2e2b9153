#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "results/model/result_store.h"

namespace deoptcheck {

struct VmDescription {
  std::string id;
  std::string home;
  std::string version;
  std::string build = {};  // a digest of the VM's library; empty in a file from before it was kept

  bool operator==(const VmDescription&) const = default;
};

struct Shard {
  int index = 0;
  int count = 1;

  bool operator==(const Shard&) const = default;
};

// The flags that can change a verdict, kept so that a later command can repeat or match them.
struct GateSettings {
  std::vector<std::string> vm_options;
  std::vector<std::pair<std::string, std::vector<std::string>>> option_sets;
  std::string compile_with;
  double timeout_seconds = 0;
  int site_budget = 0;
  int sweep_group = 0;
  int firings = 1;
  // The variables from which a JVM takes further options, as NAME=DIGEST.
  std::vector<std::string> environment = {};

  bool operator==(const GateSettings&) const = default;
};

// The sites of sweeps, added up.
struct SiteCounts {
  int64_t all = 0;
  int64_t unhooked = 0;
  int64_t reached = 0;
  int64_t proven = 0;
  std::map<SiteMiss, int64_t> unproven;  // of the reached sites

  void add(const MethodCoverage& method);
};

// The traps of `speculate`, added up.
struct TrapCounts {
  TrapCount all;
  std::map<std::string, TrapCount> by_reason;
  std::map<SiteMiss, int64_t> missed;

  void add(const MethodTraps& method);
};

// The counts of a set of results.
class Summary {
 public:
  void add(const RunResult& result);

  int64_t count(Verdict verdict) const { return counts_.at(static_cast<size_t>(verdict)); }
  int64_t runs() const;
  // Those of count() that are known failures.
  int64_t known(Verdict verdict) const { return known_.at(static_cast<size_t>(verdict)); }
  int64_t known_failures() const;
  bool has_repetitions() const { return has_repetitions_; }
  bool has_listed_passes() const { return has_listed_passes_; }
  int64_t proven_deopts() const { return proven_deopts_; }
  // The runs that were not unproven, and in which some frame was proven to deoptimize.
  int64_t proven_runs() const { return proven_runs_; }
  // The runs in which some part of the outcome was not compared.
  int64_t partly_compared() const { return partly_compared_; }
  int64_t one_pass_runs() const { return one_pass_runs_; }
  // Over the sweeps of compiled code.
  const SiteCounts& sites() const { return sites_; }
  const TrapCounts& traps() const { return traps_; }
  const MethodCounts& methods() const { return methods_; }
  // Why `speculate` could not edit a VM's profile, by the VM.
  const std::map<std::string, std::string>& profile_troubles() const { return profile_troubles_; }

 private:
  std::array<int64_t, kNames<Verdict>.size()> counts_{};
  std::array<int64_t, kNames<Verdict>.size()> known_{};
  bool has_repetitions_ = false;
  bool has_listed_passes_ = false;
  int64_t proven_deopts_ = 0;
  int64_t proven_runs_ = 0;
  int64_t partly_compared_ = 0;
  int64_t one_pass_runs_ = 0;
  SiteCounts sites_;
  TrapCounts traps_;
  MethodCounts methods_;
  std::map<std::string, std::string> profile_troubles_;
};

// Everything that one gate found.
struct Report {
  uint64_t seed = 1;
  Shard shard;
  // Of all the shards together. All but `plan` are 0 or empty in a file from before they were kept.
  std::string plan;            // a digest of the runs' names
  int64_t planned_runs = 0;    // their number
  std::string cases;           // a digest of what the cases hold
  std::string known_failures;  // a digest of that file, if one was given
  bool is_rerun = false;       // only the failures of an earlier gate were planned
  std::string selection;       // the flags that narrowed the plan, as in "--tier osr"
  GateSettings settings;
  std::vector<VmDescription> vms;
  bool allow_unproven = false;
  bool complete = true;                  // false if some planned runs were never made
  std::vector<std::string> interrupted;  // the runs that were under way when the gate was stopped
  double seconds = 0;
  Summary summary;
  ResultStore results;

  void add(size_t position, const RunResult& result) {
    summary.add(result);
    results.put(position, result);
  }
};

// 0: green. 1: the VM is at fault. 2: bad input, an unfinished gate, or one that tested or
// proved nothing.
int exit_status(const Report& report);

// Whether the result alone keeps the gate from being green.
bool fails_gate(const RunResult& result, const Report& report);

// GREEN, RED, ERROR, INCOMPLETE, NOTHING TESTED or NOTHING PROVEN.
std::string conclusion(const Report& report);

// Which part of a gate the report holds, as in "shard 1/4". Empty if it holds all.
std::string part_of_gate(const Report& report);

// As in "40 pass, 2 fail (1 known); 310 deoptimizations proven".
std::string verdict_counts(const Summary& summary);

}  // namespace deoptcheck
