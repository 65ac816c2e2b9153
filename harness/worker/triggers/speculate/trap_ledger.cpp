#include "harness/worker/triggers/speculate/trap_ledger.h"

namespace deoptcheck {

void TrapLedger::plant(int site, const std::string& reason, const std::string& bet) {
  is_taken_.try_emplace({site, reason, bet}, false);
}

void TrapLedger::take(int site, const std::string& reason, const std::string& bet) {
  is_taken_[{site, reason, bet}] = true;
}

void TrapLedger::plant(const CompileReport& report, Variant variant) {
  for (const CompileReport::Trap& trap : report.traps) {
    if (const std::optional<int> site = index_.site_at(trap.place, variant))
      plant(*site, trap.reason);
  }
}

std::optional<int> TrapLedger::site_of(const OwnDeopt& trap) const {
  if (!trap.is_in_own_code) return std::nullopt;
  return index_.site_at({trap.deopt.method, trap.deopt.bci}, Variant::kRepeatable);
}

void TrapLedger::take(const OwnDeopt& trap) {
  if (const std::optional<int> site = site_of(trap)) take(*site, trap.deopt.reason);
}

void TrapLedger::miss(const MethodInfo& method, SiteMiss why) { ++misses_[method.first_site][why]; }

std::vector<MethodTraps> TrapLedger::table() const {
  std::map<int, MethodTraps> methods;
  for (const auto& [trap, is_taken] : is_taken_) {
    const auto& [site, reason, bet] = trap;
    methods[index_.method_of_site(site).first_site].by_reason[reason] += {1, is_taken ? 1 : 0};
  }
  for (const auto& [first_site, misses] : misses_) methods[first_site].missed = misses;
  std::vector<MethodTraps> all;
  for (auto& [first_site, method] : methods) {
    method.method = index_.method_of_site(first_site).full_name();
    all.push_back(std::move(method));
  }
  return all;
}

}  // namespace deoptcheck
