#pragma once

#include <array>
#include <string>
#include <vector>

#include "results/result_store.h"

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
};

// The counts of a set of results.
class Summary {
 public:
  void add(const RunResult& result);

  int64_t count(Verdict verdict) const { return counts_.at(static_cast<size_t>(verdict)); }
  int64_t runs() const;
  int64_t proven_deopts() const { return proven_deopts_; }

  // Over the sweeps of compiled code.
  int64_t sites_reached() const { return sites_reached_; }
  int64_t sites_proven() const { return sites_proven_; }

 private:
  std::array<int64_t, kNames<Verdict>.size()> counts_{};
  int64_t proven_deopts_ = 0;
  int64_t sites_reached_ = 0;
  int64_t sites_proven_ = 0;
};

// Everything that one gate found.
struct Report {
  uint64_t seed = 1;
  Shard shard;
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

}  // namespace deoptcheck
