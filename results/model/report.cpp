#include "results/model/report.h"

#include <fmt/format.h>

#include <numeric>

namespace deoptcheck {

void SiteCounts::add(const MethodCoverage& method) {
  all += method.sites;
  unhooked += method.unhooked;
  reached += method.reached;
  proven += method.proven;
  for (const auto& [miss, count] : method.unproven) unproven[miss] += count;
}

void TrapCounts::add(const MethodTraps& method) {
  for (const auto& [reason, count] : method.by_reason) {
    all += count;
    by_reason[reason] += count;
  }
  for (const auto& [miss, count] : method.missed) missed[miss] += count;
}

void Summary::add(const RunResult& result) {
  ++counts_.at(static_cast<size_t>(result.verdict()));
  if (is_known_failure(result)) ++known_.at(static_cast<size_t>(result.verdict()));
  has_repetitions_ |= result.repetition > 0;
  has_listed_passes_ |= result.known_failure && result.verdict() == Verdict::kPass;
  proven_deopts_ += deoptcheck::proven_deopts(result);
  proven_runs_ += result.verdict() != Verdict::kUnproven && !result.deopts.empty() ? 1 : 0;
  partly_compared_ += result.left_out.empty() ? 0 : 1;
  one_pass_runs_ += result.one_pass ? 1 : 0;
  for (const MethodCoverage& method : result.coverage) sites_.add(method);
  for (const MethodTraps& method : result.traps) traps_.add(method);
  methods_.compiled += result.methods.compiled;
  methods_.proven += result.methods.proven;
  if (!result.profile_trouble.empty())
    profile_troubles_.try_emplace(result.vm, result.profile_trouble);
}

int64_t Summary::runs() const {
  return std::accumulate(counts_.begin(), counts_.end(), int64_t{0});
}

int64_t Summary::known_failures() const {
  return std::accumulate(known_.begin(), known_.end(), int64_t{0});
}

int exit_status(const Report& report) {
  const Summary& summary = report.summary;
  const auto has_new = [&](Verdict verdict) {
    return summary.count(verdict) > summary.known(verdict);
  };
  if (has_new(Verdict::kFail) || has_new(Verdict::kCrash) || has_new(Verdict::kTimeout) ||
      (has_new(Verdict::kUnproven) && !report.allow_unproven)) {
    return 1;
  }
  const bool tested_nothing = summary.runs() == summary.count(Verdict::kSkipped);
  const bool proved_nothing = has_new(Verdict::kUnproven) && summary.proven_runs() == 0;
  const bool has_errors = summary.count(Verdict::kError) > 0;
  return has_errors || !report.complete || tested_nothing || proved_nothing ? 2 : 0;
}

bool fails_gate(const RunResult& result, const Report& report) {
  if (is_known_failure(result)) return false;
  if (result.verdict() == Verdict::kUnproven) return !report.allow_unproven;
  return is_red(result.verdict()) || result.verdict() == Verdict::kError;
}

std::string conclusion(const Report& report) {
  const int status = exit_status(report);
  const char* cut_short = report.complete ? "" : " (incomplete)";
  if (status != 2) return fmt::format("{}{}", status == 0 ? "GREEN" : "RED", cut_short);
  if (!report.complete) return "INCOMPLETE";
  if (report.summary.count(Verdict::kError) > 0) return "ERROR";
  return report.summary.count(Verdict::kUnproven) > 0 ? "NOTHING PROVEN" : "NOTHING TESTED";
}

std::string part_of_gate(const Report& report) {
  std::vector<std::string> parts;
  if (report.shard.count > 1) {
    parts.push_back(fmt::format("shard {}/{}", report.shard.index, report.shard.count));
  }
  if (report.is_rerun) parts.emplace_back("a rerun of earlier failures");
  return fmt::format("{}", fmt::join(parts, " of "));
}

std::string verdict_counts(const Summary& summary) {
  std::vector<std::string> parts;
  for (size_t i = 0; i < kNames<Verdict>.size(); ++i) {
    const auto verdict = static_cast<Verdict>(i);
    if (summary.count(verdict) == 0) continue;
    parts.push_back(fmt::format("{} {}", summary.count(verdict), name_of(verdict)));
    if (summary.known(verdict) > 0)
      parts.back() += fmt::format(" ({} known)", summary.known(verdict));
  }
  if (parts.empty()) parts.emplace_back("no runs");
  return fmt::format("{}; {} deoptimizations proven", fmt::join(parts, ", "),
                     summary.proven_deopts());
}

}  // namespace deoptcheck
