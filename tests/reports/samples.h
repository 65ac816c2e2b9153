#pragma once

#include "results/model/report.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {

inline RunResult sample_run(std::string name, Verdict verdict, int repetition = 0,
                            std::optional<Reason> reason = {}) {
  RunResult result(
      {{std::move(name), "f(1)", "hotspot-17.0.15", "", Tier::kOptimized, Trigger::kSweep}},
      verdict, reason);
  result.repetition = repetition;
  result.reproduce = "deoptcheck run " + result.case_name;
  return result;
}

inline Report sample_report(const std::vector<RunResult>& results) {
  Report report;
  report.vms = {{results.empty() ? "hotspot-17.0.15" : results.front().vm, "/jdk", "17.0.15"}};
  for (const RunResult& result : results) report.add(report.summary.runs(), result);
  return report;
}

inline std::string hostile_text(Random& random) {
  constexpr auto kPieces = std::to_array({"a", "\"", "\\", "</script>", "]]>", "````", "|", "\n",
                                          "\x1b[2J", "é", "&", "{", "\"results\":["});
  std::string text;
  for (uint64_t n = random.below(6); n > 0; --n) text += kPieces.at(random.below(kPieces.size()));
  return text;
}

// Every field is set in some of them.
inline std::vector<RunResult> random_runs(uint64_t seed, size_t count) {
  Random random(seed);
  std::vector<RunResult> results;
  while (results.size() < count) {
    const auto verdict = static_cast<Verdict>(random.below(kNames<Verdict>.size()));
    std::optional<Reason> reason;
    if (verdict != Verdict::kPass)
      reason = static_cast<Reason>(random.below(kNames<Reason>.size()));
    RunResult& result = results.emplace_back(
        sample_run("case" + std::to_string(random.below(5)), verdict, random.below(3), reason));
    result.check = hostile_text(random);
    result.message = hostile_text(random);
    if (random.below(2) == 0) continue;
    result.option_set = "g1";
    result.expected = R"([9223372036854775807,{"throws":"E"}])";
    result.actual = "-0.0";
    result.outcome_digest = "d";
    result.tracing = TracingModes{};
    result.deopts.push_back({"A.f(I)I",
                             3,
                             Tier::kOsr,
                             2,
                             "log",
                             "null_check",
                             "A.g()V",
                             "A.java",
                             7,
                             random.below(2) == 0,
                             {1, 2},
                             Forcing::kProfile});
    result.traps.push_back({"A.f(I)I", {{"null_check", {3, 1}}}, {{SiteMiss::kOutOfTime, 2}}});
    result.profile_trouble = hostile_text(random);
    result.other_call = hostile_text(random);
    result.coverage.push_back({"A.f(I)I", 9, 5, 4, {{SiteMiss::kNotCompiled, 1}}, 2});
    result.place = "in warm-up";
    result.left_out = {"stdout: " + hostile_text(random)};
    result.one_pass = true;
    result.diagnosis = {"wrong result", "-XX:-DoEscapeAnalysis", true};
    result.repeated_alone = true;
    result.artifacts = {"/a/run.trace"};
    if (random.below(2) == 0) result.known_failure = {"known.json:1:2", hostile_text(random)};
  }
  return results;
}

}  // namespace deoptcheck::test
