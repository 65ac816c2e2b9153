#include "results/report.h"

#include <numeric>

namespace deoptcheck {

void Summary::add(const RunResult& result) {
  ++counts_.at(static_cast<size_t>(result.verdict));
  proven_deopts_ += deoptcheck::proven_deopts(result);
  for (const MethodCoverage& method : result.coverage) {
    sites_reached_ += method.reached;
    sites_proven_ += method.proven;
  }
}

int64_t Summary::runs() const {
  return std::accumulate(counts_.begin(), counts_.end(), int64_t{0});
}

int exit_status(const Report& report) {
  const Summary& summary = report.summary;
  const int64_t unproven = summary.count(Verdict::kUnproven);
  const int64_t failed = summary.count(Verdict::kFail) + summary.count(Verdict::kCrash) +
                         summary.count(Verdict::kTimeout) + (report.allow_unproven ? 0 : unproven);
  if (failed > 0) return 1;
  const bool tested_nothing = summary.count(Verdict::kPass) + unproven == 0;
  return summary.count(Verdict::kError) > 0 || !report.complete || tested_nothing ? 2 : 0;
}

}  // namespace deoptcheck
