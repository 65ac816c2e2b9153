#include <nlohmann/json.hpp>
#include <numeric>

#include "results/formats/console.h"
#include "results/formats/json_report.h"
#include "results/formats/junit_report.h"
#include "results/model/failure_axes.h"
#include "results/model/result_json.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

std::string awkward_text(Random& random) {
  const std::vector<std::string> pieces = {"a",  "<",       "&", "\"",  "'",
                                           "\n", "\x1b[2J", "é", "]]>", "\\"};
  std::string text;
  for (uint64_t i = random.below(8); i > 0; --i) text += pieces[random.below(pieces.size())];
  return text;
}

RunResult random_result(Random& random) {
  const auto verdict = static_cast<Verdict>(random.below(kNames<Verdict>.size()));
  RunResult result({}, verdict, static_cast<Reason>(random.below(kNames<Reason>.size())));
  result.case_name = awkward_text(random);
  result.check = awkward_text(random);
  result.vm = "hotspot-17";
  if (random.below(4) != 0) {
    result.tier = static_cast<Tier>(random.below(kNames<Tier>.size()));
    result.trigger = static_cast<Trigger>(random.below(kNames<Trigger>.size()));
    result.tracing = TracingModes{0, static_cast<int>(random.below(3)), 0};
  }
  result.expected = std::to_string(static_cast<int64_t>(random.next()));
  result.actual = random.below(2) == 0 ? "" : "[-0.0,\"NaN\",null]";
  for (uint64_t i = random.below(3); i > 0; --i) {
    result.deopts.push_back({"A.f()V", static_cast<int>(random.below(99)), Tier::kOsr, 2, "vm-log",
                             awkward_text(random), "", "A.java", 3, random.below(2) == 0});
    result.coverage.push_back({awkward_text(random), 9, 8, 6, {{SiteMiss::kTrapped, 2}}});
  }
  result.message = awkward_text(random);
  if (random.below(2) == 0) result.repeated_alone = random.below(2) == 0;
  result.seconds = static_cast<double>(random.below(5000)) / 1000;
  return result;
}

RunResult result_with(Verdict verdict, Tier tier = Tier::kOptimized, const char* vm = "a") {
  return {{{"case", "f()", vm, "", tier, Trigger::kSweep}}, verdict};
}

Report report_of(const std::vector<RunResult>& results) {
  Report report;
  for (size_t i = 0; i < results.size(); ++i) report.add(i, results[i]);
  return report;
}

int status_of(std::initializer_list<Verdict> verdicts, bool allow_unproven = false) {
  Report report;
  report.allow_unproven = allow_unproven;
  for (const Verdict verdict : verdicts) report.summary.add(result_with(verdict));
  return exit_status(report);
}

TEST(ExitStatus, FollowsTheTableOfVerdicts) {
  using enum Verdict;
  EXPECT_EQ(status_of({kPass, kSkipped}), 0);
  for (const Verdict red : {kFail, kCrash, kTimeout, kUnproven}) {
    EXPECT_EQ(status_of({kPass, red, kError}), 1);
  }
  EXPECT_EQ(status_of({kPass, kError}), 2);
}

TEST(ExitStatus, UnprovenRunsAreAllowedOnlyBesideAProof) {
  using enum Verdict;
  EXPECT_EQ(status_of({kUnproven}, true), 2);
  EXPECT_EQ(status_of({kPass, kSkipped, kUnproven}, true), 2);
  RunResult proven = result_with(kPass);
  proven.deopts.emplace_back();
  Report report = report_of({result_with(kUnproven)});
  report.allow_unproven = true;
  EXPECT_EQ(conclusion(report), "NOTHING PROVEN");
  report.add(1, proven);
  EXPECT_EQ(exit_status(report), 0);
}

TEST(ExitStatus, AGateThatTestedNothingOrStoppedEarlyIsNotGreen) {
  EXPECT_EQ(status_of({}), 2);
  EXPECT_EQ(status_of({Verdict::kSkipped}), 2);
  Report report = report_of({result_with(Verdict::kPass)});
  report.complete = false;
  EXPECT_EQ(exit_status(report), 2);
}

TEST(ResultJson, AnyResultSurvivesTheRoundTrip) {
  Random random(1);
  for (int i = 0; i < 300; ++i) {
    const RunResult result = random_result(random);
    ASSERT_EQ(result_from_json_text(to_json_text(result)), result) << to_json_text(result);
  }
}

TEST(ResultStore, GivesResultsInPlanOrderAlsoFromDisk) {
  std::vector<size_t> order(40);
  std::iota(order.begin(), order.end(), 0);
  Random(2).shuffle(order);
  ResultStore store;
  for (const size_t position : order) {
    RunResult result({}, Verdict::kPass);
    result.message = std::string(kMiB / 4, 'x');
    result.check = std::to_string(position);
    store.put(2 * position, result);
  }
  size_t next = 0;
  store.for_each_json([&](std::string_view text) {
    EXPECT_TRUE(text.starts_with(R"({"case":"","check":")" + std::to_string(next++) + '"'));
  });
  EXPECT_EQ(next, order.size());
}

TEST(Reports, StayWellFormedWhateverTheText) {
  Random random(3);
  std::vector<RunResult> results;
  while (results.size() < 200) results.push_back(random_result(random));
  results.back().message = "\xff\xfe\x01";
  const Report report = report_of(results);
  const Sandbox sandbox;
  write_json_report(report, sandbox / "r.json");
  write_junit_report(report, sandbox / "r.xml");

  const auto json = nlohmann::json::parse(sandbox.read("r.json"));
  EXPECT_EQ(json["results"].size(), results.size());
  EXPECT_EQ(json["summary"]["fail"],
            std::ranges::count(results, Verdict::kFail, &RunResult::verdict));
  const CommandOutput count =
      run_command({{"xmllint", "--xpath", "count(//testcase)", sandbox / "r.xml"}});
  EXPECT_EQ(trim(count.text), "200");
}

TEST(Reports, TheGeneratedCallerIsNotAProvenDeopt) {
  RunResult result({}, Verdict::kPass);
  result.deopts.resize(2);
  result.deopts[0].count = 3;
  result.deopts[1].is_caller = true;
  EXPECT_EQ(proven_deopts(result), 3);
}

TEST(FailureAxes, NameOnlyWhatSeparatesRedFromGreen) {
  const Report report = report_of({result_with(Verdict::kFail, Tier::kOptimized, "a"),
                                   result_with(Verdict::kFail, Tier::kOptimized, "b"),
                                   result_with(Verdict::kPass, Tier::kBaseline, "a"),
                                   result_with(Verdict::kPass, Tier::kBaseline, "c")});
  const std::vector<FailureAxes> failures = failure_axes(report);
  ASSERT_EQ(failures.size(), 1);
  ASSERT_EQ(failures[0].depends_on.size(), 1);
  EXPECT_EQ(failures[0].depends_on[0].name, "tier");
  EXPECT_EQ(failures[0].depends_on[0].green, std::vector<std::string>{"baseline"});
}

TEST(Console, ALogNamesALongRunNowAndThen) {
  const RunName name = result_with(Verdict::kPass);
  const Sandbox sandbox;
  std::FILE* file = std::fopen((sandbox / "log").c_str(), "w");
  Console console(file, {});
  for (int seconds = 0; seconds < 60; ++seconds) console.show_progress({{&name, 1.0 * seconds}});
  std::fclose(file);
  EXPECT_EQ(sandbox.read("log"),
            "still running after 10 s: case  f()  optimized, sweep  a\n"
            "still running after 30 s: case  f()  optimized, sweep  a\n");
}

TEST(Console, AFailureSaysWhatWhereAndWhatToTypeAndCannotSteerTheTerminal) {
  RunResult result = result_with(Verdict::kFail);
  result.expected = "42";
  result.actual = "0";
  result.message = "wrong\x1b[2J";
  result.place = "after deoptimizing A.f()I at bci 3";
  result.reproduce = "deoptcheck run x";
  const Sandbox sandbox;
  std::FILE* file = std::fopen((sandbox / "log").c_str(), "w");
  Console(file, {}).show(result);
  std::fclose(file);
  const std::string log = sandbox.read("log");
  EXPECT_THAT(log, HasSubstr("FAIL case  f()  optimized, sweep  a\n"));
  EXPECT_THAT(log, HasSubstr("  expected  42\n  actual    0\n  after deoptimizing A.f()I at bci 3\n"
                             "  repeat:   deoptcheck run x\n"));
  EXPECT_THAT(log, Not(HasSubstr("\x1b")));
}

}  // namespace
}  // namespace deoptcheck::test
