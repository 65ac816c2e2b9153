#include <fmt/format.h>

#include "../court.h"
#include "harness/judge/outcome_text.h"
#include "support/random.h"

namespace deoptcheck::test {
namespace {

class Blame : public Court {
 protected:
  // Of the latest result.
  int64_t controls() const {
    return std::ranges::count_if(rehearsals,
                                 [](const Rehearsal& one) { return one.disturbance.has_value(); });
  }

  // The controls end otherwise than the reference, wherever `applies` says so.
  void let_controls_give(const Outcome& other,
                         const std::function<bool(const Disturbance&)>& applies) {
    interpreter = [this, other, applies](const Rehearsal& asked) {
      const Outcome& outcome = asked.disturbance && applies(*asked.disturbance) ? other : right;
      return rehearsed(asked, outcome, outcome);
    };
  }
  static bool always(const Disturbance& /*disturbance*/) { return true; }

  const Outcome wrong = outcome_with(Channel::kResult, "0");
};

TEST_F(Blame, AGreenRunNeedsNoControl) {
  EXPECT_EQ(ruling(), "pass");
  EXPECT_EQ(rehearsals.size(), 1);
}

TEST_F(Blame, AWrongCallFailsAfterControlsAndSaysWhere) {
  observed.outcomes = {seen_as(wrong)};
  observed.outcomes[0].deopts = observed.deopts;
  const RunResult made = result();
  EXPECT_EQ(made.reason(), Reason::kWrongOutcome);
  EXPECT_EQ(made.expected + ' ' + made.actual, "55 0");
  EXPECT_EQ(made.place, "after deoptimizing A.f()I at bci 7");
  EXPECT_EQ(controls(), 2);
}

TEST_F(Blame, EachChannelCounts) {
  for (const Channel channel : all_channels()) {
    const bool is_named = spec_of(channel).parts == Parts::kNamed;
    let_vm_give(outcome_with(channel, is_named ? "x = 7\n" : "7", right));
    const RunResult made = result();
    EXPECT_EQ(made.verdict(), channel == Channel::kExitStatus ? Verdict::kCrash : Verdict::kFail)
        << name_of(channel);
    EXPECT_THAT(made.actual, HasSubstr("7"));
  }
}

TEST_F(Blame, AWarmUpHasAnAnswerOfItsOwn) {
  SeenOutcome warm_up = seen_as(wrong);
  warm_up.occasion.arguments = 1;
  interpreter = [&](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, right);
    made.outcomes.push_back(warm_up);
    return made;
  };
  observed.outcomes = {warm_up};
  EXPECT_EQ(ruling(), "pass");
  observed.outcomes[0].outcome = right;
  EXPECT_EQ(result().message, "wrong result with the arguments of warm-up 1");
}

TEST_F(Blame, ChanceTakesMoreControls) {
  let_vm_give(wrong);
  prepared->built.manifest.uses_threads = true;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(controls(), 8);
  settings.doubt = Doubt::kLeast;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(controls(), 1);
}

TEST_F(Blame, AControlHasTheRunsSalt) {
  observed.salt = 41;
  let_vm_give(wrong);
  let_controls_give(wrong, [](const Disturbance& it) { return it.salt == 41; });
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(Blame, OtherControlsHaveOtherSalts) {
  observed.salt = 41;
  prepared->built.manifest.uses_hashes = true;
  check().expected = wrong;
  let_vm_give(right);
  let_controls_give(wrong, [](const Disturbance& it) { return !it.salt; });
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(Blame, AnUnstableLineIsNamedAndTheRestIsJudged) {
  make_program("sum 55\ntook 3 ms\n");
  let_controls_give(outcome_with(Channel::kStdout, "sum 55\ntook 1104 ms\n"),
                    [](const Disturbance& it) { return it.skews_clock; });
  let_vm_give(outcome_with(Channel::kStdout, "sum 55\ntook 17 ms\n"));
  EXPECT_EQ(ruling(), "pass");
  EXPECT_THAT(result().left_out, testing::ElementsAre("stdout line 2: took 3 ms"));

  let_vm_give(outcome_with(Channel::kStdout, "sum 0\ntook 17 ms\n"));
  EXPECT_EQ(result().message, "wrong output at line 1");
  EXPECT_EQ(result().actual, R"("sum 0\ntook 17 ms\n")");
}

TEST_F(Blame, WhatIsStatedOrHowACallEndsCannotBeLeftOut) {
  const Outcome throws = outcome_with(Channel::kException, "java.lang.Error");
  let_vm_give(throws);
  let_controls_give(throws, [](const Disturbance& it) { return !it.skews_clock; });
  EXPECT_EQ(ruling(), "error unstable");

  right = outcome_with(Channel::kStdout, "text", right);
  const Outcome other = outcome_with(Channel::kResult, "0", right);
  let_vm_give(other);
  let_controls_give(other, always);
  EXPECT_EQ(ruling(), "pass");
  check().expected = right;
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(Blame, ACallThatGaveUpForTimeIsNoVmBug) {
  const Outcome late = outcome_with(Channel::kException, "Late");
  let_vm_give(late);
  let_controls_give(late, [](const Disturbance& it) { return it.skews_clock; });
  EXPECT_THAT(result().message, HasSubstr("depends on how long it takes"));
  let_vm_give(wrong);
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(Blame, AStackOverflowIsTriedOnAShallowerStack) {
  const Outcome overflow = outcome_with(Channel::kException, "java.lang.StackOverflowError");
  let_vm_give(overflow);
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  let_controls_give(overflow, [](const Disturbance& it) { return it.stack_factor < 1; });
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(Blame, AFullHeapExcusesOnlyCompiledCodeAndOnlyIfItWasFull) {
  interpreter = [&](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, right);
    made.filled_heap = true;
    return made;
  };
  let_vm_give(wrong);
  EXPECT_EQ(ruling(), "error heap-full");
  let_vm_give(wrong, Phase::kInterpreted);
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(Blame, WhatDependsOnTheRoomInAFullHeapIsLeftOutAndTheRestIsJudged) {
  interpreter = [&](const Rehearsal& asked) {
    const bool has_less = asked.disturbance && asked.disturbance->has_less_heap;
    const Outcome given =
        outcome_with(Channel::kStatics, has_less ? "A.fitted = 7\n" : "A.fitted = 8\n", right);
    Observation made = rehearsed(asked, given, given);
    made.filled_heap = true;
    return made;
  };
  let_vm_give(outcome_with(Channel::kStatics, "A.fitted = 9\n", right), Phase::kInterpreted);
  EXPECT_EQ(ruling(), "pass");
  EXPECT_THAT(result().left_out, testing::ElementsAre("static field A.fitted"));
  let_vm_give(outcome_with(Channel::kStatics, "A.fitted = 9\n", wrong), Phase::kInterpreted);
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(Blame, AnObjectsDeathExcusesOnlyWhatACollectionBringsAbout) {
  prepared->built.manifest.watches_object_death = true;
  let_vm_give(wrong);
  EXPECT_EQ(ruling(), "fail wrong-outcome");

  bool stays_without_gc = false;
  machine = [&](const deoptcheck::Run&, const Approach& approach) {
    Observation made = observed;
    made.collected_garbage = !approach.ignores_gc_calls;
    if (made.collected_garbage || stays_without_gc) made.outcomes = {seen_as(wrong)};
    return made;
  };
  EXPECT_EQ(ruling(), "error object-death");
  stays_without_gc = true;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(Blame, AnExcusedStaticFieldIsLeftOutAndTheRestIsJudged) {
  prepared->built.manifest.watches_object_death = observed.collected_garbage = true;
  let_vm_give(outcome_with(Channel::kStatics, "A.kept = null\n", right));
  EXPECT_EQ(ruling(), "pass");
  EXPECT_THAT(result().left_out, testing::ElementsAre("static field A.kept"));
  let_vm_give(outcome_with(Channel::kStatics, "A.kept = null\n", wrong));
  EXPECT_EQ(ruling(), "error object-death");
}

TEST_F(Blame, WithoutOneControlThereIsNone) {
  let_vm_give(wrong);
  interpreter = [&](const Rehearsal& asked) -> Reply {
    if (asked.disturbance) return Death{Death::Cause::kExited, "gone"};
    return rehearsed(asked, right, right);
  };
  EXPECT_EQ(ruling(), "error unstable");
  EXPECT_THAT(result().message, HasSubstr("runs it again: gone"));
}

TEST_F(Blame, ACaseThatDiffersAnewInEachRunIsAnError) {
  Outcome latest = right;
  interpreter = [&](const Rehearsal& asked) { return rehearsed(asked, right, latest); };
  machine = [&](const deoptcheck::Run&, const Approach&) {
    latest[Channel::kStatics] = fmt::format("A.f{} = 1\n", approaches.size());
    Observation made = observed;
    made.outcomes = {seen_as(latest)};
    return made;
  };
  EXPECT_THAT(result().message, HasSubstr("each run differs in another place"));
}

TEST_F(Blame, AWrongModeOutlivesAnExplainedDifference) {
  observed.modes = {{0, 1, 1}};
  let_vm_give(wrong);
  let_controls_give(wrong, always);
  EXPECT_EQ(ruling(), "fail wrong-mode");
}

TEST_F(Blame, EachDeathHasItsVerdict) {
  for (const auto& [cause, wanted] : {std::pair{Death::Cause::kCrashed, "crash crashed"},
                                      {Death::Cause::kExited, "crash exited"},
                                      {Death::Cause::kHung, "timeout hung"},
                                      {Death::Cause::kOverTime, "timeout hung"},
                                      {Death::Cause::kKilled, "error killed"}}) {
    machine = [cause = cause](const deoptcheck::Run&, const Approach&) {
      return Death{cause, "gone"};
    };
    EXPECT_EQ(ruling(), wanted);
  }
}

TEST_F(Blame, ATimeoutThatNoSoundVmCouldMeetIsNoHang) {
  settings.timeout_seconds = 4;
  interpreter = [&](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, right);
    made.pace_seconds = 1;
    return made;
  };
  machine = [](const deoptcheck::Run&, const Approach&) {
    return Death{Death::Cause::kOverTime, "late"};
  };
  EXPECT_EQ(ruling(), "error too-slow");
}

TEST_F(Blame, AnyChangeToAProgramsOutputFailsAndShows) {
  Random random(6);
  for (int i = 0; i < 100; ++i) {
    std::string output(1 + random.below(6000), 'x');
    for (char& letter : output) letter = "ab \n"[random.below(4)];
    make_program(output);
    output[random.below(output.size())] = '!';
    let_vm_give(outcome_with(Channel::kStdout, output));
    const RunResult made = result();
    ASSERT_EQ(made.verdict(), Verdict::kFail);
    ASSERT_THAT(made.actual, HasSubstr("!"));
  }
}

TEST(ExpectedOutput, MayDifferOnlyInHowLinesEnd) {
  EXPECT_TRUE(same_but_for_blanks("a \r\nb\r\n\r\n", "a\nb"));
  EXPECT_TRUE(same_but_for_blanks("a\rb\r", "a\nb\n"));
  EXPECT_FALSE(same_but_for_blanks(" a\nb\n", "a\nb\n"));
  EXPECT_FALSE(same_but_for_blanks("a\n\nb\n", "a\nb\n"));
}

}  // namespace
}  // namespace deoptcheck::test
