#include "../court.h"

namespace deoptcheck::test {
namespace {

class Execution : public Court {
 protected:
  // An async run that misses, beside one other run.
  void miss_beside(Tier tier, const std::function<void(Observation&)>& change_other) {
    deoptcheck::Run other = run;
    other.combination.tier = tier;
    run.combination = {Tier::kOptimized, Trigger::kAsync, false};
    run.siblings = other.siblings =
        std::make_shared<std::vector<deoptcheck::Run>>(std::vector{other, run});
    sibling = other;
    machine = [this, change_other](const deoptcheck::Run& made, const Approach&) {
      Observation seen = observed;
      made.combination.trigger == Trigger::kAsync ? seen.deopts.clear() : change_other(seen);
      return seen;
    };
  }

  deoptcheck::Run sibling;
};

TEST_F(Execution, AMissIsSkippedOnlyBesideAProofOfTheSameCase) {
  miss_beside(Tier::kOptimized, [](Observation&) {});
  EXPECT_EQ(ruling(), "skipped no-safepoint");
  EXPECT_EQ(approaches.size(), 2);
}

TEST_F(Execution, AProofThatIsKnownIsNotSoughtAgain) {
  miss_beside(Tier::kOptimized, [](Observation&) {});
  Executor executor = new_executor();
  executor.execute(sibling);
  EXPECT_EQ(executor.execute(run).verdict(), Verdict::kSkipped);
  EXPECT_EQ(approaches.size(), 2);
  EXPECT_EQ(rehearsals.size(), 1);
}

TEST_F(Execution, ACaseWhoseRunsAllMissIsUnproven) {
  miss_beside(Tier::kOptimized, [](Observation& seen) {
    seen.obstacle = {Reason::kTooSlowToSweep, "slow"};
  });
  EXPECT_EQ(ruling(), "unproven no-safepoint");
  EXPECT_THAT(result().message, HasSubstr("no other run of the case has a proof"));
}

TEST_F(Execution, TheInterpreterProvesNothing) {
  miss_beside(Tier::kInterpreter, [](Observation&) {});
  EXPECT_EQ(ruling(), "unproven no-safepoint");
}

TEST_F(Execution, ATrapThatEarlierCasesMayHaveSpoiltIsTriedInAFreshVm) {
  run.combination.trigger = Trigger::kTrap;
  has_shared_vm = true;
  machine = [&](const deoptcheck::Run&, const Approach& approach) {
    Observation seen = observed;
    if (approach.needs_fresh_vm) seen.deopts[0].reason = "class_check";
    return seen;
  };
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Execution, AHarnessThatFailsIsAnError) {
  machine = [](const deoptcheck::Run&, const Approach&) -> Reply { throw InputError("no device"); };
  EXPECT_EQ(ruling(), "error set-up");
}

class Diagnosing : public Court {
 protected:
  // The first attempt goes wrong, and the later ones as they will.
  void fail_and_then(const std::function<Reply()>& later) {
    settings.diagnoses = true;
    wrong = observed;
    wrong.outcomes = {seen_as(outcome_with(Channel::kResult, "0"))};
    machine = [this, later](const deoptcheck::Run&, const Approach&) {
      return approaches.size() == 1 ? wrong : later();
    };
  }

  Observation wrong;
};

TEST_F(Diagnosing, NamesTheOptionThatCures) {
  fail_and_then([&] { return options.back() == "-XX:-EliminateLocks" ? observed : wrong; });
  const RunResult made = result();
  EXPECT_EQ(made.verdict(), Verdict::kFail);
  EXPECT_EQ(made.diagnosis.cured_by, "-XX:-EliminateLocks");
}

TEST_F(Diagnosing, EachOfManyChecksGetsBothTheSearchForAValueAndThatForACure) {
  vm.identity.can.shows_frames = true;
  fail_and_then([&] {
    return !options.empty() && options.back() == "-XX:-EliminateLocks" ? observed : wrong;
  });
  wrong.outcomes[0].deopts = wrong.deopts;
  prepared->checks.resize(8, PreparedCheck(check()));
  Executor executor = new_executor();
  for (const PreparedCheck& one : prepared->checks) {
    approaches.clear();
    run.check = &one;
    EXPECT_EQ(executor.execute(run).diagnosis.cured_by, "-XX:-EliminateLocks");
  }
}

TEST_F(Diagnosing, TriesNoOptionOnAFailureThatDependsOnTiming) {
  run.combination.trigger = Trigger::kAsync;
  fail_and_then([&] { return observed; });
  const RunResult made = result();
  EXPECT_TRUE(made.diagnosis.at_safepoint);
  EXPECT_EQ(made.diagnosis.cured_by, "");
  EXPECT_EQ(approaches.size(), 2) << "the run, and one that keeps its logs";
}

TEST_F(Diagnosing, RedStaysRedIfItDoesNotRepeat) {
  has_shared_vm = true;
  fail_and_then([&] { return observed; });
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(result().repeated_alone, false);
}

TEST_F(Diagnosing, RedStaysRedIfTheDiagnosisFails) {
  fail_and_then([]() -> Reply { throw InputError("the VM does not start"); });
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_THAT(result().message, HasSubstr("the VM does not start"));
}

}  // namespace
}  // namespace deoptcheck::test
