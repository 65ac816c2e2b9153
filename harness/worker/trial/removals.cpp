#include "harness/worker/trial/removals.h"

#include <algorithm>

namespace deoptcheck {

void Removals::learn(const std::vector<Code>& unhooked, Variant variant) {
  for (const Code& code : unhooked) {
    if (!code.report) continue;
    unhooked_[root_of(*code.report, variant)] = removals_in(*code.report, variant);
  }
}

bool Removals::are_kept_in(const std::shared_ptr<const CompileReport>& hooked) const {
  const auto original =
      hooked ? unhooked_.find(root_of(*hooked, Variant::kSweep)) : unhooked_.end();
  return original == unhooked_.end() ||
         std::ranges::includes(removals_in(*hooked, Variant::kSweep), original->second);
}

std::set<Removals::Removal> Removals::removals_in(const CompileReport& report,
                                                  Variant variant) const {
  std::set<Removal> all;
  for (const bool is_lock : {false, true}) {
    for (const std::vector<Scope>& scopes : is_lock ? report.locks : report.allocations) {
      for (const Scope& scope : scopes) {
        const std::optional<int> site = index_.site_at(scope, variant);
        if (!site) continue;
        all.emplace(is_lock, *site, &scope == &scopes.front() ? Scope() : scopes.front());
        break;
      }
    }
  }
  return all;
}

Removals::Root Removals::root_of(const CompileReport& report, Variant variant) const {
  return {report.method, index_.site_at({report.method, report.loop_bci}, variant)};
}

}  // namespace deoptcheck
