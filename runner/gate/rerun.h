#pragma once

#include <map>
#include <set>

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// The runs of a saved gate that were red or errors, apart from its known failures.
class Rerun {
 public:
  // Throws InputError.
  explicit Rerun(const fs::path& results);

  // Takes from the saved gate whatever the command line left unsaid.
  void fill_in(Settings& settings, bool has_seed) const;
  int repeat() const { return repeat_; }
  const std::vector<CaseLocation>& cases() const { return cases_; }

  // Throws InputError if one of the selection's globs or checks names no run of the saved gate.
  void require_known_names(const Selection& selection) const;

  // Drops the other runs. A failure on a VM that is not among `vms` is run on those of its kind.
  // One that is in the selection, and for which the plan has no run, becomes an error.
  void narrow(std::vector<Run>& plan, const std::vector<VmConfig>& vms, const Selection& selection);

  // The result of a run of the narrowed plan, or an error if that run failed before and would now
  // be let through with no deoptimization: skipped, or unproven where that is allowed.
  RunResult refuse_untried(RunResult result, bool allows_unproven) const;

  // A sentence for each way in which this is less than a repeat of the saved gate's failures.
  std::vector<std::string> notes(const GateSettings& settings) const;

 private:
  Report saved_;
  std::set<std::string> saved_cases_;
  std::set<std::string> saved_checks_;
  std::map<RunKey, Verdict> failed_;
  std::map<RunKey, Verdict> wanted_;  // the same, on the VMs at hand
  std::vector<CaseLocation> cases_;
  int repeat_ = 1;
};

}  // namespace deoptcheck::runner
