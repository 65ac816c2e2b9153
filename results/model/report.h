#pragma once

#include <array>
#include <string>
#include <vector>

#include "results/model/result_store.h"

namespace deoptcheck {

struct VmDescription {
  std::string id;
  std::string home;
  std::string version;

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

  bool operator==(const GateSettings&) const = default;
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

  // Over the sweeps of compiled code.
  int64_t sites_reached() const { return sites_reached_; }
  int64_t sites_proven() const { return sites_proven_; }

 private:
  std::array<int64_t, kNames<Verdict>.size()> counts_{};
  std::array<int64_t, kNames<Verdict>.size()> known_{};
  bool has_repetitions_ = false;
  bool has_listed_passes_ = false;
  int64_t proven_deopts_ = 0;
  int64_t sites_reached_ = 0;
  int64_t sites_proven_ = 0;
};

// Everything that one gate found.
struct Report {
  uint64_t seed = 1;
  Shard shard;
  std::string plan;  // a hash of the runs of all the shards together
  GateSettings settings;
  std::vector<VmDescription> vms;
  bool allow_unproven = false;
  bool complete = true;  // false if some planned runs were never made
  double seconds = 0;
  Summary summary;
  ResultStore results;

  void add(size_t position, const RunResult& result) {
    summary.add(result);
    results.put(position, result);
  }
};

// 0: green. 1: the VM is at fault. 2: bad input, an unfinished gate, or one that tested nothing.
int exit_status(const Report& report);

// Whether the result alone keeps the gate from being green.
bool fails_gate(const RunResult& result, const Report& report);

// GREEN, RED, ERROR, INCOMPLETE or NOTHING TESTED.
std::string conclusion(const Report& report);

// As in "40 pass, 2 fail (1 known); 310 deoptimizations proven".
std::string verdict_counts(const Summary& summary);

}  // namespace deoptcheck
