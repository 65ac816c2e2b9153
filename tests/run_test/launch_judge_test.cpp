#include "harness/judge/launch_judge.h"

#include <csignal>

#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using Cut = CommandEnd::Cut;
using Purpose = LaunchFacts::Purpose;

constexpr ExitStatus kEndedByItsStep{0, SIGKILL};

class LaunchJudge : public ::testing::Test {
 protected:
  LaunchJudge() {
    facts.outputs = {{"expected-stdout.txt", "one\ntwo\n", "one\ntwo\n"},
                     {"expected-stderr.txt", "", ""}};
  }

  RunResult result() const { return judge_launch({}, facts); }

  // As in "fail wrong-outcome".
  std::string ruling() const {
    const RunResult judged = result();
    std::string text(name_of(judged.verdict()));
    return judged.reason() ? text + ' ' + std::string(name_of(*judged.reason())) : text;
  }

  void give_up_after(std::vector<ExitStatus> vm_ends, const std::string& printed) {
    facts.script = ScriptFacts{std::move(vm_ends), true};
    facts.refusal = Refusal{Reason::kUnsupported, "--jvmti"};
    facts.end.status = kEndedByItsStep;
    facts.outputs[0].actual = printed;
  }

  LaunchFacts facts;
};

TEST_F(LaunchJudge, TheExpectedOutputAndStatusZeroPass) { EXPECT_EQ(ruling(), "pass"); }

TEST_F(LaunchJudge, NothingComparedIsNoPass) {
  facts.outputs.clear();
  EXPECT_EQ(ruling(), "error not-run");
}

TEST_F(LaunchJudge, WrongOutputIsShownFromItsLine) {
  facts.outputs[0].actual = "one\ntoo\n";
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(result().message, "the output differs from expected-stdout.txt at line 2");
  EXPECT_EQ(result().expected, R"("...two\n")");
  EXPECT_EQ(result().actual, R"("...too\n")");
}

TEST_F(LaunchJudge, MissingOutputAndStderrCountToo) {
  facts.outputs[1].actual = "warning\n";
  EXPECT_THAT(result().message, HasSubstr("expected-stderr.txt"));
  facts.outputs[1].actual = "";
  facts.outputs[0].actual = "one\n";
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(LaunchJudge, EachEndHasItsVerdictWhateverWasPrinted) {
  for (const auto& [end, expected] :
       {std::pair<CommandEnd, const char*>{{{3, 0}}, "fail wrong-outcome"},
        {{{0, SIGSEGV}}, "crash crashed"},
        {{{128 + SIGABRT, 0}}, "crash crashed"},
        {{{0, SIGKILL}}, "error killed"},
        {{{0, SIGKILL}, Cut::kTimeout}, "timeout hung"},
        {{{0, 0}, Cut::kTooMuchOutput}, "fail wrong-outcome"}}) {
    facts.end = end;
    EXPECT_EQ(ruling(), expected);
  }
}

TEST_F(LaunchJudge, AKilledVmAnswersOnlyForWhatItPrinted) {
  facts.end.status = {0, SIGTERM};
  facts.outputs[0].actual = "on";
  EXPECT_EQ(ruling(), "error killed");
  facts.outputs[0].actual = "off";
  EXPECT_EQ(ruling(), "fail wrong-outcome");

  facts.script = ScriptFacts{{{0, SIGTERM}}, true};
  facts.end.status = {128 + SIGTERM, 0};
  EXPECT_EQ(ruling(), "error killed");
}

TEST_F(LaunchJudge, AFailedBuildFailsThoughTheCheckAgrees) {
  facts.build_error = "Main.java:1: error";
  facts.check = CommandEnd{};
  EXPECT_EQ(ruling(), "fail build-failed");
  facts.purpose = Purpose::kBuild;
  EXPECT_EQ(ruling(), "fail build-failed");
}

TEST_F(LaunchJudge, ACheckScriptReplacesTheComparisonButNotTheStatus) {
  facts.outputs.clear();
  facts.check = CommandEnd{};
  EXPECT_EQ(ruling(), "pass");
  facts.check = CommandEnd{{1, 0}};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  facts.check = CommandEnd{{0, SIGKILL}, Cut::kTimeout};
  EXPECT_EQ(ruling(), "error set-up");
  facts.check = CommandEnd{};
  facts.end.status = {1, 0};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(LaunchJudge, WhatWasNotComparedIsSkipped) {
  facts.outputs.clear();
  facts.purpose = Purpose::kBuild;
  EXPECT_EQ(ruling(), "skipped built-only");
  facts.purpose = Purpose::kRun;
  EXPECT_EQ(ruling(), "skipped ruled-out");
  facts.end.status = {1, 0};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(LaunchJudge, OnlyASoundRunMayUpdateTheExpectedOutput) {
  facts.outputs.clear();
  facts.purpose = Purpose::kRun;
  EXPECT_TRUE(ran_soundly(facts));
  facts.script = ScriptFacts{{{1, 0}, {}}, false};
  EXPECT_FALSE(ran_soundly(facts));
  facts.script = ScriptFacts{};
  EXPECT_FALSE(ran_soundly(facts));
  facts.script.reset();
  facts.build_error = "";
  EXPECT_FALSE(ran_soundly(facts));
}

TEST_F(LaunchJudge, ARefusalGivesItsOwnReason) {
  facts.outputs[0].actual = "";
  facts.refusal = Refusal{Reason::kListed, "too slow"};
  EXPECT_EQ(ruling(), "skipped listed");
  EXPECT_EQ(result().message, "too slow");
  facts.refusal = Refusal{Reason::kBadCase, "not UTF-8"};
  EXPECT_EQ(ruling(), "error bad-case");
}

TEST_F(LaunchJudge, ALaterSkipHidesNoEarlierFailure) {
  give_up_after({{}}, "one\n");
  EXPECT_EQ(ruling(), "skipped unsupported");
  give_up_after({{}}, "WRONG\n");
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  give_up_after({{1, 0}}, "one\n");
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  give_up_after({{0, SIGBUS}}, "one\n");
  EXPECT_EQ(ruling(), "crash crashed");
}

TEST_F(LaunchJudge, OnlyAScriptThatLooksMayExcuseAStatusAndNoneACrash) {
  facts.script = ScriptFacts{{{1, 0}, {}}, true};
  EXPECT_EQ(ruling(), "pass");
  facts.script->looks_at_statuses = false;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  facts.script = ScriptFacts{{{0, SIGABRT}, {}}, true};
  EXPECT_EQ(ruling(), "crash crashed");
}

TEST_F(LaunchJudge, AScriptThatStartsNoVmHasNotPassed) {
  facts.script = ScriptFacts{};
  EXPECT_EQ(ruling(), "skipped unsupported");
  facts.end.status = {127, 0};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(LaunchJudge, NothingThatFollowsAFailedStepMakesItMilder) {
  Random random(1, "steps");
  const std::vector<ExitStatus> ends = {{1, 0}, {134, 0}, {0, SIGSEGV}, {}, {0, SIGKILL}};
  const std::vector<Reason> refusals = {Reason::kUnsupported, Reason::kSetUp};
  for (int round = 0; round < 500; ++round) {
    facts.script = ScriptFacts{{ends[random.below(3)]}, false};
    for (auto more = random.below(3); more > 0; --more) {
      facts.script->vm_ends.push_back(ends[random.below(5)]);
    }
    facts.end.status = ends[random.below(5)];
    facts.refusal.reset();
    if (random.below(2) == 0) facts.refusal = Refusal{refusals[random.below(2)], ""};
    facts.purpose = random.below(2) == 0 ? Purpose::kCompare : Purpose::kRun;
    ASSERT_TRUE(is_red(result().verdict())) << round << ": " << ruling();
  }
}

}  // namespace
}  // namespace deoptcheck::test
