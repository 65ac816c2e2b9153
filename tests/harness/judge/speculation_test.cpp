#include "../court.h"

namespace deoptcheck::test {
namespace {

class ForcedTraps : public Court {
 protected:
  ForcedTraps() {
    run.combination = {Tier::kOptimized, Trigger::kSpeculate, false};
    observed.deopts[0].reason = "unstable_if";
    observed.deopts[0].forced_by = Forcing::kBranch;
  }

  // The VM gives 8 for g(2), where its own interpreter gave 7, until it is told to leave g alone.
  void let_other_call_differ(const std::string& answer_of_controls) {
    machine = [this](const deoptcheck::Run&, const Approach& approach) {
      Observation made = observed;
      if (approach.unsteady_methods.empty()) {
        made.divergence = {
            {"A.g(I)I", {{"I", 2}}},
            "A.g(2)",
            outcome_with(Channel::kResult, "7"),
            seen_as(outcome_with(Channel::kResult, "8"), false, Phase::kSpeculating)};
      }
      return made;
    };
    interpreter = [=, this](const Rehearsal& asked) {
      const Outcome outcome =
          asked.other_call ? outcome_with(Channel::kResult, answer_of_controls) : right;
      return rehearsed(asked, outcome, outcome);
    };
  }

  Mechanism& required() { return (check().tuning.proves = Proves())->mechanism; }
  int64_t controls_of_other_call() const {
    return std::ranges::count(rehearsals, Calling::kOtherwise, &Rehearsal::calling);
  }
};

TEST_F(ForcedTraps, OwesATrap) {
  EXPECT_EQ(ruling(), "pass");
  observed.deopts[0].reason = "";
  run.combination.must_prove = true;
  EXPECT_EQ(ruling(), "unproven no-trap");
}

TEST_F(ForcedTraps, AnOtherCallIsBlamedOnceFreshVmsGiveTheSameAnswer) {
  let_other_call_differ("7");
  const RunResult blamed = result();
  EXPECT_EQ(blamed.reason(), Reason::kWrongOutcome);
  EXPECT_EQ(blamed.expected + ' ' + blamed.actual + ' ' + blamed.other_call, "7 8 A.g(2)");
  EXPECT_THAT(blamed.message, HasSubstr("in the call A.g(2)"));
  EXPECT_EQ(controls_of_other_call(), 2);
  prepared->built.manifest.uses_hashes = true;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  EXPECT_EQ(controls_of_other_call(), 8);
}

TEST_F(ForcedTraps, AMethodWhoseAnswerDiffersBetweenSoundVmsIsLeftOutByName) {
  let_other_call_differ("9");
  const RunResult rest = result();
  EXPECT_EQ(rest.verdict(), Verdict::kPass);
  EXPECT_THAT(rest.left_out, ::testing::ElementsAre("calls of A.g(I)I with other arguments"));
}

TEST_F(ForcedTraps, EverNewUnsteadyCallsAreAnError) {
  let_other_call_differ("9");
  machine = [differ = machine](const deoptcheck::Run& asked, const Approach&) {
    return differ(asked, {});
  };
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(ForcedTraps, ARequiredRemovalMustBeInCodeThatNoBetHasCutDown) {
  required() = {.removed_allocation = true, .removed_lock = true};
  EXPECT_EQ(ruling(), "unproven no-mechanism");
  observed.deopts[0].removed.allocations = 1;
  EXPECT_THAT(result().message, HasSubstr("removed no lock"));
  observed.deopts[0].removed.locks = 1;
  EXPECT_EQ(ruling(), "pass");
  observed.deopts[0].forced_by = Forcing::kProfile;
  EXPECT_EQ(ruling(), "unproven no-mechanism");
}

TEST_F(ForcedTraps, ARequiredTrapIsNotThatOfAnAddedBranch) {
  required().traps = {"unstable_if"};
  EXPECT_EQ(ruling(), "unproven no-mechanism");
  observed.deopts[0].forced_by = Forcing::kProfile;
  EXPECT_EQ(ruling(), "pass");
  required().traps = {"bimorphic"};
  observed.deopts[0].reason = "bimorphic_or_optimized_type_check";
  EXPECT_EQ(ruling(), "pass");
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "unproven no-mechanism");
}

TEST_F(ForcedTraps, AMechanismIsSoughtInAFreshVmBeforeItIsMissed) {
  required().removed_lock = true;
  has_shared_vm = true;
  machine = [this](const deoptcheck::Run&, const Approach& approach) {
    observed.deopts[0].removed.locks = approach.needs_fresh_vm ? 1 : 0;
    return observed;
  };
  EXPECT_EQ(ruling(), "pass");
  EXPECT_EQ(approaches.size(), 2);
}

TEST_F(ForcedTraps, OnlyAnOptionThatSteersTheCompilerOrAnOlderVmExcusesAMechanism) {
  required().removed_allocation = true;
  vm.options = {"-Xmx1g", "-XX:+UseZGC"};
  EXPECT_EQ(ruling(), "unproven no-mechanism");
  vm.options.emplace_back("-XX:-DoEscapeAnalysis");
  EXPECT_EQ(ruling(), "skipped ruled-out");
  vm.options.clear();
  check().tuning.proves->min_version = vm.identity.release + 1;
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(ForcedTraps, AnOptionThatSteersTheCompilerDoesNotExcuseTheLackOfAnyProof) {
  required().removed_allocation = true;
  vm.options = {"-XX:-DoEscapeAnalysis"};
  observed.deopts.clear();
  run.siblings = std::make_shared<std::vector<deoptcheck::Run>>();
  EXPECT_EQ(ruling(), "unproven no-trap");
  check().entry.calls_here = true;
  run.combination.trigger = Trigger::kInside;
  EXPECT_EQ(ruling(), "unproven no-evidence");
}

TEST_F(ForcedTraps, AMechanismIsOwedWhereTheCaseMarksIt) {
  required().removed_allocation = true;
  check().entry.calls_here = true;
  EXPECT_EQ(ruling(), "pass");
  run.combination.trigger = Trigger::kInside;
  EXPECT_EQ(ruling(), "unproven no-mechanism");
  check().warmups.emplace_back();
  EXPECT_EQ(ruling(), "pass");
  run.combination.trigger = Trigger::kTrap;
  EXPECT_EQ(ruling(), "unproven no-mechanism");
}

}  // namespace
}  // namespace deoptcheck::test
