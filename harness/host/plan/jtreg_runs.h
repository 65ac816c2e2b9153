#pragma once

#include "harness/host/plan/plan.h"

namespace deoptcheck {

// The tiers and triggers of a jtreg test or a command. Unless the selection names others, that is
// one run, in which the VM chooses the tier and stress acts in all its ways.
std::vector<Combination> stress_combinations(const Selection& selection);

namespace jtreg {

// The command that stresses the test under jtreg itself, as a sentence.
std::string advice_for(const Test& test, const VmConfig& vm);

// Makes the runs of jtreg tests: one for each action that jtreg would judge.
class RunMaker {
 public:
  explicit RunMaker(const Selection& selection) : selection_(selection) {}

  // `name` is that of the case. Throws InputError.
  void add(const RunName& name, const std::shared_ptr<const Test>& test, const VmConfig& vm,
           std::vector<Run>& runs);

 private:
  const ProblemList& problems_for(const fs::path& root, const VmConfig& vm);

  const Selection& selection_;
  std::map<std::pair<fs::path, const VmConfig*>, ProblemList> problems_;
};

}  // namespace jtreg
}  // namespace deoptcheck
