#pragma once

#include "harness/worker/trial/compiled_body.h"

namespace deoptcheck {

// The allocations and locks that the compiler removes from a case's code when no hook is in its
// way.
class Removals {
 public:
  explicit Removals(const CaseIndex& index) : index_(index) {}

  void learn(const std::vector<Code>& unhooked, Variant variant);
  // Whether code with hooks has lost none of them.
  bool are_kept_in(const std::shared_ptr<const CompileReport>& hooked) const;

 private:
  // Whether it is a lock, the case's site that leads to it, and where it is if not there.
  using Removal = std::tuple<bool, int, Scope>;
  // A method, and the site of the loop at which OSR code begins.
  using Root = std::pair<std::string, std::optional<int>>;

  std::set<Removal> removals_in(const CompileReport& report, Variant variant) const;
  Root root_of(const CompileReport& report, Variant variant) const;

  const CaseIndex& index_;
  std::map<Root, std::set<Removal>> unhooked_;
};

}  // namespace deoptcheck
