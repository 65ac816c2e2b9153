#include "../court.h"

namespace deoptcheck::test {
namespace {

class Reference : public Court {
 protected:
  Calling calling() {
    result();
    return approaches.back().calling;
  }

  void let_second_call(const std::function<Reply(const Rehearsal&)>& end) {
    make_program("one\n");
    interpreter = [this, end](const Rehearsal& asked) -> Reply {
      return asked.calling == Calling::kRepeated ? end(asked) : rehearsed(asked, right, right);
    };
  }
  void let_later_calls_give(const Outcome& later) {
    let_second_call(
        [this, later](const Rehearsal& asked) { return rehearsed(asked, right, later); });
  }
};

TEST_F(Reference, WhatTheCaseStatesHoldsAgainstTheInterpreter) {
  check().expected = outcome_with(Channel::kResult, "56");
  let_vm_give(right, Phase::kInterpreted);
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(result().expected + ' ' + result().actual, "56 55");
}

TEST_F(Reference, AnExpectedFileIsNeverReplaced) {
  let_later_calls_give(outcome_with(Channel::kException, "java.lang.Error"));
  prepared->source.expected_stdout = "garbage\n";
  let_vm_give(right);
  EXPECT_EQ(result().expected + ' ' + result().actual, R"("garbage\n" "one\n")");
  prepared->source.expected_stdout = "one \r\n";
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Reference, AnExpectedStderrNeedNotHoldTheJdksWarnings) {
  make_program("");
  prepared->source.expected_stderr = "own\n";
  let_vm_give(right = outcome_with(Channel::kStderr, "WARNING: old API\nown\n"));
  EXPECT_EQ(ruling(), "pass");
  prepared->source.expected_stderr = "other\n";
  EXPECT_EQ(ruling(), "fail wrong-outcome");
}

TEST_F(Reference, ThatIsLostGivesItsCause) {
  for (const auto& [cause, wanted] : {std::pair{Death::Cause::kCrashed, "crash crashed"},
                                      {Death::Cause::kExited, "error fails-in-interpreter"},
                                      {Death::Cause::kHung, "error too-slow"},
                                      {Death::Cause::kKilled, "error killed"}}) {
    interpreter = [cause = cause](const Rehearsal&) { return Death{cause, "gone"}; };
    EXPECT_EQ(ruling(), wanted);
    EXPECT_TRUE(approaches.empty());
  }
}

TEST_F(Reference, TheCrashOfATrustedJdkIsNotThatOfTheVm) {
  interpreter = [](const Rehearsal&) {
    return Death{Death::Cause::kCrashed, "gone", "", {}, "hs_err.log", "SIGSEGV"};
  };
  EXPECT_EQ(read_file(result().artifacts.at(0), kMiB), "SIGSEGV");
  is_own_reference = false;
  EXPECT_EQ(ruling(), "error fails-in-interpreter");
}

TEST_F(Reference, AClassThatDoesNotLoadIsTheCasesFaultOnlyInTheInterpreter) {
  SeenOutcome unlinked =
      seen_as(outcome_with(Channel::kException, "java.lang.ExceptionInInitializerError"), true);
  unlinked.is_linkage_error = true;
  observed.outcomes = {unlinked};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  interpreter = [&](const Rehearsal&) { return observed; };
  EXPECT_EQ(ruling(), "error bad-case");
  check().expected = unlinked.outcome;
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Reference, ThatSawNoCallIsNoAnswer) {
  Observation empty;
  interpreter = [&](const Rehearsal&) { return empty; };
  EXPECT_EQ(ruling(), "error bad-case");
  empty.trace_problem = "no entry";
  EXPECT_EQ(ruling(), "fail bad-trace");
  empty.obstacle = {Reason::kUnsupported, "why"};
  EXPECT_EQ(ruling(), "skipped unsupported");
}

TEST_F(Reference, AProgramMustSucceedInTheInterpreter) {
  make_program("");
  right[Channel::kExitStatus] = "3";
  EXPECT_EQ(ruling(), "error fails-in-interpreter");
}

TEST_F(Reference, AProgramThatRepeatsIsCalledManyTimes) {
  make_program("one\n");
  EXPECT_EQ(calling(), Calling::kRepeated);
  let_later_calls_give(outcome_with(Channel::kStdout, "1\n"));
  EXPECT_EQ(calling(), Calling::kRepeated);
  run.combination.tier = Tier::kTiered;
  EXPECT_EQ(calling(), Calling::kAsItIs);
}

TEST_F(Reference, AProgramThatDoesNotRepeatRunsInOnePass) {
  let_later_calls_give(outcome_with(Channel::kException, "java.lang.Error",
                                    outcome_with(Channel::kStdout, "one\n")));
  EXPECT_EQ(calling(), Calling::kOnePass);
  EXPECT_TRUE(result().one_pass);
  let_later_calls_give(Outcome());
  EXPECT_EQ(calling(), Calling::kOnePass);
  let_second_call([](const Rehearsal&) { return Death{Death::Cause::kExited, "gone"}; });
  EXPECT_EQ(calling(), Calling::kOnePass);
  let_second_call([](const Rehearsal& asked) {
    const Outcome other = outcome_with(Channel::kStdout, "two\n");
    return rehearsed(asked, other, other);
  });
  EXPECT_EQ(calling(), Calling::kOnePass);
}

TEST_F(Reference, AProgramThatDriftsInOneVmIsNotLeftOutForThat) {
  let_second_call([this](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, outcome_with(Channel::kStdout, "two\n"));
    made.outcomes.push_back(seen_as(outcome_with(Channel::kStdout, "three\n")));
    return made;
  });
  EXPECT_EQ(calling(), Calling::kOnePass);
  EXPECT_TRUE(result().left_out.empty());
}

TEST_F(Reference, AVmThatDiesAtTheSecondCallHasCrashed) {
  let_second_call([](const Rehearsal&) { return Death{Death::Cause::kCrashed, "gone"}; });
  EXPECT_EQ(ruling(), "crash crashed");
}

TEST_F(Reference, ASlowProgramRunsInOnePassAndOwesAProof) {
  make_program("one\n");
  interpreter = [&](const Rehearsal& asked) {
    Observation made = rehearsed(asked, right, right);
    made.first_call_seconds = 10;
    return made;
  };
  EXPECT_EQ(calling(), Calling::kOnePass);
  EXPECT_EQ(rehearsals.size(), 1);
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "skipped not-caught");
  run.siblings = std::make_shared<std::vector<deoptcheck::Run>>(1, run);
  EXPECT_EQ(ruling(), "unproven not-caught");
}

TEST_F(Reference, AProgramThatIsTooSlowToSweepIsSweptInOnePass) {
  make_program("one\n");
  machine = [&](const deoptcheck::Run&, const Approach& approach) {
    Observation made = observed;
    if (approach.calling == Calling::kRepeated) made.obstacle = {Reason::kTooSlowToSweep, "slow"};
    return made;
  };
  EXPECT_EQ(ruling(), "pass");
  EXPECT_TRUE(result().one_pass);
}

TEST_F(Reference, OnlyASteadyAnswerIsRecorded) {
  check().expected = outcome_with(Channel::kResult, "56");
  EXPECT_EQ(std::get<Outcome>(new_executor().ask_interpreter(run)), right);
  make_program("took 0 ms\n");
  interpreter = [&](const Rehearsal& asked) {
    const bool is_skewed = asked.disturbance && asked.disturbance->skews_clock;
    return rehearsed(asked, is_skewed ? outcome_with(Channel::kStdout, "took 9 ms\n") : right, {});
  };
  EXPECT_EQ(std::get<Refusal>(new_executor().ask_interpreter(run)).reason, Reason::kUnstable);
}

}  // namespace
}  // namespace deoptcheck::test
