#include "../court.h"

namespace deoptcheck::test {
namespace {

class Frames : public Court {
 protected:
  WrongValue value{"point.x", "0", "5", "A.f()I at bci 8", true, {Phase::kTriggered, "", 1}};
};

TEST_F(Frames, AWrongValueFailsARunWhoseResultIsRight) {
  observed.wrong_value = value;
  EXPECT_EQ(ruling(), "fail wrong-frame");
  EXPECT_EQ(result().diagnosis.wrong_value,
            "point.x was rebuilt as 0; the interpreter has 5, in A.f()I at bci 8");
}

TEST_F(Frames, AWrongValueExplainsAWrongResult) {
  observed.wrong_value = value;
  let_vm_give(outcome_with(Channel::kResult, "0"));
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_THAT(result().message, HasSubstr("\npoint.x was rebuilt as 0"));
}

TEST_F(Frames, AChangedCallMustEndAsInTheInterpreter) {
  run.combination.trigger = Trigger::kDebugger;
  observed.wrong_effect = {outcome_with(Channel::kResult, "56"),
                           seen_as(right, false, Phase::kDebugging)};
  const RunResult made = result();
  EXPECT_EQ(made.reason(), Reason::kWrongOutcome);
  EXPECT_EQ(made.expected + ' ' + made.actual, "56 55");
}

TEST_F(Frames, ADebuggerOwesAProof) {
  run.combination.trigger = Trigger::kDebugger;
  EXPECT_EQ(ruling(), "pass");
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "unproven no-evidence");
}

TEST_F(Frames, ADebuggerThatAsksOnlyForMonitorsComesFirstWhereThatChangesTheCode) {
  run.combination.trigger = Trigger::kDebugger;
  vm.identity.can.has_two_debuggers = true;
  EXPECT_EQ(ruling(), "pass");
  ASSERT_EQ(approaches.size(), 2);
  EXPECT_TRUE(approaches[0].asks_only_for_monitors);
  EXPECT_FALSE(approaches[1].asks_only_for_monitors);
}

TEST_F(Frames, AnEarlierTrapIsNamedOnlyIfItHadSomethingToRebuild) {
  observed.outcomes = {seen_as(outcome_with(Channel::kResult, "0"), false, Phase::kCompiled)};
  observed.outcomes[0].deopts = observed.deopts;
  EXPECT_THAT(result().place, Not(HasSubstr("A.f()I")));
  observed.outcomes[0].deopts[0].removed.allocations = 1;
  EXPECT_THAT(result().place, HasSubstr("that call also deoptimized A.f()I"));
}

TEST_F(Frames, AFullHeapExcusesNothingInACaseThatIsAboutIt) {
  interpreter = [&](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, right);
    made.filled_heap = true;
    return made;
  };
  check().entry.calls_here = true;
  observed.outcomes = {seen_as(outcome_with(Channel::kResult, "0"))};
  EXPECT_EQ(ruling(), "error heap-full");
  vm.identity.can.speculates = true;
  check().tuning.proves = Proves{{.full_heap = true}};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  observed.outcomes.clear();
  EXPECT_EQ(ruling(), "unproven no-mechanism");
  observed.filled_heap = true;
  EXPECT_EQ(ruling(), "pass");
}

}  // namespace
}  // namespace deoptcheck::test
