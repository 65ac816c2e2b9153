#pragma once

#include "harness/worker/trial/case_index.h"

namespace deoptcheck {

// Counts the distinct uncommon traps in a case's own bytecode: planted, and taken.
class TrapLedger {
 public:
  explicit TrapLedger(const CaseIndex& index) : index_(index) {}

  // `bet` tells apart the traps that bets have put at one site. It is empty for the compiler's own.
  void plant(int site, const std::string& reason, const std::string& bet = "");
  void take(int site, const std::string& reason, const std::string& bet = "");
  // All that the compiler planted by itself.
  void plant(const CompileReport& report, Variant variant);
  // The site of a trap that is counted here: one in the case's own bytecode.
  std::optional<int> site_of(const OwnDeopt& trap) const;
  void take(const OwnDeopt& trap);
  void miss(const MethodInfo& method, SiteMiss why);

  std::vector<MethodTraps> table() const;

 private:
  const CaseIndex& index_;
  std::map<std::tuple<int, std::string, std::string>, bool> is_taken_;
  std::map<int, std::map<SiteMiss, int>> misses_;  // by the method's first site
};

}  // namespace deoptcheck
