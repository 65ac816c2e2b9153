#pragma once

#include "harness/worker/trial/witness.h"

namespace deoptcheck {

// What became of a reached site. Empty once it is proven.
using SiteFate = std::optional<SiteMiss>;
using SiteFates = std::map<int, SiteFate>;

// After tracing was started there.
SiteFate fate_of(int site, const Testimony& testimony, Tier tier);

// Of each method that has a reached site.
std::vector<MethodCoverage> coverage_of(const SiteFates& fates, const CaseIndex& index);

}  // namespace deoptcheck
