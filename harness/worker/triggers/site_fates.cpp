#include "harness/worker/triggers/site_fates.h"

namespace deoptcheck {

SiteFate fate_of(int site, const Testimony& testimony, Tier tier) {
  for (const OwnDeopt& own : testimony.proven) {
    if (own.site == site && own.deopt.from == tier) return {};
  }
  if (testimony.traces == 0) return SiteMiss::kNotVisited;
  if (!testimony.before_start.empty()) return SiteMiss::kTrapped;
  return tier == Tier::kOsr ? SiteMiss::kNotInOsr : SiteMiss::kNoEvidence;
}

std::vector<MethodCoverage> coverage_of(const SiteFates& fates, const CaseIndex& index) {
  std::vector<MethodCoverage> all;
  const MethodInfo* current = nullptr;
  for (const auto& [site, fate] : fates) {
    const MethodInfo& method = index.method_of_site(site);
    if (std::exchange(current, &method) != &method) {
      all.push_back({.method = method.full_name(),
                     .sites = static_cast<int>(method.bcis.size()),
                     .unproven = {},
                     .unhooked = static_cast<int>(method.unhooked.size())});
    }
    ++all.back().reached;
    ++(fate ? all.back().unproven[*fate] : all.back().proven);
  }
  return all;
}

}  // namespace deoptcheck
