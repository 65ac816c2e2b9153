#pragma once

#include <set>

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// What a report keeps of the settings, so that its runs can be made again.
GateSettings gate_settings_of(const Settings& settings);

// The runs of a saved gate that were red or errors, apart from its known failures.
class Rerun {
 public:
  // Throws InputError.
  explicit Rerun(const fs::path& results);

  // Takes from the saved gate whatever the command line left unsaid.
  void fill_in(Settings& settings, bool has_seed) const;
  int repeat() const { return repeat_; }
  const std::vector<CaseLocation>& cases() const { return cases_; }

  // Drops the other runs. A failure on a VM that is not among `vms` is run on those of its kind.
  // If `wants_all`, a failure for which the plan has no run becomes an error.
  void narrow(std::vector<Run>& plan, const std::vector<VmConfig>& vms, bool wants_all) const;

 private:
  Report saved_;
  std::set<RunKey> failed_;
  std::vector<CaseLocation> cases_;
  int repeat_ = 1;
};

}  // namespace deoptcheck::runner
