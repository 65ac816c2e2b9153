#include "harness/judge/judge.h"

#include "harness/host/plan/combinations.h"
#include "harness/judge/outcome_text.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// Starts as a run in which all went well.
class Judge : public ::testing::Test {
 protected:
  Judge() {
    expected.outcome.value = "55";
    expected.tier = Tier::kOptimized;
    expected.trigger = Trigger::kInside;
    observed.outcomes.emplace_back().outcome.value = "55";
    observed.traces = 1;
    observed.modes = {{0, 1, 0}};
    Deopt& deopt = observed.deopts.emplace_back();
    deopt.method = "A.f()I";
    deopt.bci = 7;
    deopt.evidence = "vm-log+exit-event";
    observed.control = Control::kDeoptimized;
  }

  Verdict verdict() const { return judge(expected, observed).verdict; }
  std::string message() const { return judge(expected, observed).message; }

  Expectation expected;
  Observation observed;
};

TEST_F(Judge, RightResultWithEvidencePasses) { EXPECT_EQ(verdict(), Verdict::kPass); }

TEST_F(Judge, RightResultWithoutEvidenceIsUnproven) {
  observed.deopts.clear();
  EXPECT_EQ(verdict(), Verdict::kUnproven);
  expected.tier = Tier::kInterpreter;
  EXPECT_EQ(verdict(), Verdict::kPass);
}

TEST_F(Judge, EvidenceOfAnotherTierIsNone) {
  observed.deopts[0].from = Tier::kBaseline;
  EXPECT_EQ(verdict(), Verdict::kUnproven);
}

TEST_F(Judge, AnyWrongCallFailsAndSaysWhere) {
  SeenOutcome& wrong = observed.outcomes.emplace_back();
  wrong.outcome.value = "0";
  wrong.deopts = observed.deopts;
  const Judgement judgement = judge(expected, observed);
  EXPECT_EQ(judgement.verdict, Verdict::kFail);
  EXPECT_EQ(judgement.expected + " " + judgement.actual, "55 0");
  EXPECT_EQ(judgement.place, "after deoptimizing A.f()I at bci 7");
}

TEST_F(Judge, WrongModesFail) {
  observed.modes.push_back({0, 0, 0});
  EXPECT_THAT(message(), HasSubstr("Not tracing."));
  observed.modes.back() = {0, 1, 1};
  EXPECT_THAT(message(), HasSubstr("Still tracing."));
  EXPECT_EQ(verdict(), Verdict::kFail);
}

TEST_F(Judge, AFrameWithoutAnExitFailsEvenIfAnotherWasProven) {
  observed.lost_exit = "A.g()V";
  EXPECT_EQ(verdict(), Verdict::kFail);
  observed.deopts.clear();
  EXPECT_EQ(verdict(), Verdict::kUnproven);
}

TEST_F(Judge, AThreadThatStaysInterpretedFails) {
  observed.control = Control::kNoEvidence;
  EXPECT_THAT(message(), HasSubstr("no recovery"));
  EXPECT_EQ(verdict(), Verdict::kFail);
}

TEST_F(Judge, AMissedSafepointIsExcusedOnlyOnAVmThatCanDeoptimize) {
  expected.trigger = Trigger::kAsync;
  expected.must_prove = false;
  observed.deopts.clear();
  EXPECT_EQ(verdict(), Verdict::kSkipped);
  observed.control = Control::kNoEvidence;
  EXPECT_EQ(verdict(), Verdict::kUnproven);
}

TEST_F(Judge, SamplingThatDeoptimizesFails) {
  expected.modes.during = observed.modes[0].during = kSamplingMode;
  EXPECT_EQ(verdict(), Verdict::kFail);
  observed.deopts.clear();
  EXPECT_EQ(verdict(), Verdict::kPass);
}

TEST_F(Judge, ATrapRunNeedsATrap) {
  expected.trigger = Trigger::kTrap;
  EXPECT_EQ(verdict(), Verdict::kUnproven);
  observed.deopts[0].reason = "null_check";
  EXPECT_EQ(verdict(), Verdict::kPass);
}

TEST_F(Judge, WhatDidNotRunNeverPasses) {
  for (size_t tier = 0; tier < kNames<Tier>.size(); ++tier) {
    expected.tier = static_cast<Tier>(tier);
    EXPECT_NE(judge(expected, {}).verdict, Verdict::kPass);
  }
}

TEST_F(Judge, AClassThatDoesNotLoadIsTheCasesFault) {
  observed.outcomes[0].outcome = {"", "java.lang.VerifyError"};
  observed.outcomes[0].is_linkage_error = observed.outcomes[0].is_first_call = true;
  EXPECT_EQ(verdict(), Verdict::kError);
}

TEST_F(Judge, AnyChangeToAProgramsOutputFailsAndShows) {
  expected.is_program = true;
  Random random(6);
  for (int i = 0; i < 200; ++i) {
    std::string output(1 + random.below(6000), 'x');
    for (char& letter : output) letter = "ab \n"[random.below(4)];
    expected.outcome.value = output;
    output[random.below(output.size())] = '!';
    observed.outcomes[0].outcome.value = output;
    const Judgement judgement = judge(expected, observed);
    ASSERT_EQ(judgement.verdict, Verdict::kFail);
    ASSERT_THAT(judgement.actual, HasSubstr("!"));
  }
}

TEST(ExpectedOutput, MayDifferOnlyInHowLinesEnd) {
  EXPECT_TRUE(same_but_for_blanks("a \r\nb\r\n\r\n", "a\nb"));
  EXPECT_TRUE(same_but_for_blanks("a\rb\r", "a\nb\n"));
  EXPECT_FALSE(same_but_for_blanks(" a\nb\n", "a\nb\n"));
  EXPECT_FALSE(same_but_for_blanks("a\n\nb\n", "a\nb\n"));
}

std::string plan_of(const PreparedCheck& check) {
  std::string text;
  for (const Combination& one : combinations_for(check, false, {})) {
    text +=
        std::string(name_of(one.tier).substr(0, 3)) + ':' + std::string(name_of(one.trigger)) + ' ';
  }
  return text;
}

TEST(Plan, HoldsOnlyTheCombinationsThatApply) {
  PreparedCheck check;
  EXPECT_EQ(plan_of(check), "int:around bas:around bas:sweep opt:around opt:sweep ");
  check.entry.has_loop = true;
  check.warmups.emplace_back();
  EXPECT_THAT(plan_of(check),
              HasSubstr("opt:sweep opt:trap opt:async osr:sweep osr:trap osr:async"));
  check.entry.starts_tracing = true;
  EXPECT_EQ(plan_of(check), "int:inside bas:inside opt:inside ");
}

}  // namespace
}  // namespace deoptcheck::test
