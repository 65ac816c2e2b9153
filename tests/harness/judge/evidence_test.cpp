#include "../court.h"

namespace deoptcheck::test {
namespace {

using Evidence = Court;

TEST_F(Evidence, RightResultWithEvidencePasses) {
  EXPECT_EQ(ruling(), "pass");
  EXPECT_EQ(result().expected + ' ' + result().actual, "55 55");
}

TEST_F(Evidence, RightResultWithoutEvidenceIsUnproven) {
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "unproven no-evidence");
  run.combination.tier = Tier::kInterpreter;
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Evidence, EvidenceOfAnotherTierIsNone) {
  observed.deopts[0].from = Tier::kBaseline;
  EXPECT_EQ(ruling(), "unproven no-evidence");
}

TEST_F(Evidence, WrongModesFail) {
  observed.modes.push_back({0, 0, 0});
  EXPECT_THAT(result().message, HasSubstr("Not tracing."));
  observed.modes.back() = {1, 1, 0};
  EXPECT_THAT(result().message, HasSubstr("Already tracing."));
  observed.modes.back() = {0, 1, 1};
  EXPECT_THAT(result().message, HasSubstr("Still tracing."));
  EXPECT_EQ(result().tracing, observed.modes.back());
  EXPECT_EQ(ruling(), "fail wrong-mode");
}

TEST_F(Evidence, AMalformedTraceFails) {
  observed.trace_problem = "no unwind";
  EXPECT_EQ(ruling(), "fail bad-trace");
}

TEST_F(Evidence, ATraceIsHeldToWhatTheCaseSays) {
  run.combination.trigger = Trigger::kAround;
  check().tuning.trace.emplace().order = {"f"};
  EXPECT_EQ(ruling(), "fail bad-trace");
  observed.calls = {{"A.f()I"}, {0}, {}, false};
  EXPECT_EQ(ruling(), "pass");
  observed.calls.overflowed = true;
  EXPECT_EQ(ruling(), "error trace-too-long");
}

TEST_F(Evidence, AFrameWithoutAnExitFailsEvenIfAnotherWasProven) {
  observed.lost_exit = "A.g()V";
  EXPECT_EQ(ruling(), "fail bad-trace");
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "unproven stayed-compiled");
}

TEST_F(Evidence, AThreadThatStaysInterpretedFails) {
  observed.control = Control::kNoEvidence;
  EXPECT_EQ(ruling(), "fail no-recovery");
}

TEST_F(Evidence, AFrameThatWasOnlyMarkedNeedsTheControl) {
  observed.deopts[0].evidence = kEvidenceOfRecheck;
  EXPECT_EQ(ruling(), "pass");
  observed.control = Control::kNoEvidence;
  EXPECT_EQ(ruling(), "unproven stayed-compiled");
  EXPECT_TRUE(result().deopts.empty());
  observed.control = Control::kNotRun;
  EXPECT_EQ(ruling(), "unproven not-compiled");
}

TEST_F(Evidence, AMissIsExcusedOnlyOnAVmThatWasShownToDeoptimize) {
  run.combination = {Tier::kOptimized, Trigger::kAsync, false};
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "skipped no-safepoint");
  observed.control = Control::kNoEvidence;
  EXPECT_EQ(ruling(), "unproven stayed-compiled");
  observed.control = Control::kNotRun;
  EXPECT_EQ(ruling(), "unproven not-compiled");
}

TEST_F(Evidence, AMissThatTheCaseAskedForIsNotExcused) {
  observed.deopts.clear();
  run.combination = {Tier::kOptimized, Trigger::kAsync, true};
  EXPECT_EQ(ruling(), "unproven no-safepoint");
  run.combination = {Tier::kOsr, Trigger::kSweep, true};
  EXPECT_EQ(ruling(), "unproven no-osr-frame");
  run.combination.must_prove = false;
  EXPECT_EQ(ruling(), "skipped no-osr-frame");
}

TEST_F(Evidence, EachKindOfMissHasItsReason) {
  observed.deopts.clear();
  observed.log_has_gaps = true;
  EXPECT_EQ(ruling(), "skipped unlogged");
  run.combination.trigger = Trigger::kSweep;
  prepared->source.smali_files = {"smali/Body.smali"};
  EXPECT_EQ(ruling(), "skipped no-hooks");
  prepared->source.smali_files.clear();
  observed.obstacle = {Reason::kTooSlowToSweep, "slow"};
  EXPECT_EQ(ruling(), "skipped too-slow-to-sweep");
  observed.obstacle.reset();
  observed.trapped_early = true;
  EXPECT_EQ(ruling(), "unproven no-evidence");
  make_program("");
  EXPECT_EQ(ruling(), "skipped trapped-early");
}

TEST_F(Evidence, ACheckMayMissTheMarkOnlyIfAnotherHasOne) {
  observed.deopts.clear();
  observed.traces = 0;

  EXPECT_EQ(ruling(), "unproven here-not-reached");
  prepared->toggling_checks = 2;
  EXPECT_EQ(ruling(), "skipped here-not-reached");
}

TEST_F(Evidence, WhatTheWorkerCouldNotDoKeepsItsReason) {
  for (const auto& [reason, wanted] : {std::pair{Reason::kRuledOut, "skipped ruled-out"},
                                       {Reason::kVmLacks, "skipped vm-lacks"},
                                       {Reason::kJitOff, "error jit-off"},
                                       {Reason::kNotCompiled, "unproven not-compiled"}}) {
    observed.obstacle = {reason, "why"};
    EXPECT_EQ(ruling(), wanted);
  }
}

TEST_F(Evidence, SamplingThatDeoptimizesFails) {
  prepared->source.tracing.during = observed.modes[0].during = kSamplingMode;
  EXPECT_EQ(ruling(), "fail sampling-deoptimized");
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Evidence, ATrapRunNeedsATrap) {
  run.combination.trigger = Trigger::kTrap;
  EXPECT_EQ(ruling(), "unproven no-trap");
  vm.identity.can.speculates = false;
  EXPECT_EQ(ruling(), "skipped vm-lacks");
  observed.deopts[0].reason = "null_check";
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Evidence, ATrapBeforeTheMarkServesOnlyTheInsideTrigger) {
  observed.deopts[0].reason = "unloaded";
  EXPECT_THAT(result().message, HasSubstr("before tracing started"));
  EXPECT_EQ(ruling(), "pass");
  run.combination.trigger = Trigger::kAround;
  EXPECT_EQ(ruling(), "unproven no-evidence");
}

TEST_F(Evidence, TheTieredTierOwesAToggleButNoFrame) {
  make_program("");
  run.combination = {Tier::kTiered, Trigger::kAsync, false};
  observed.deopts.clear();
  EXPECT_EQ(ruling(), "pass");
  observed.control = Control::kNoEvidence;
  EXPECT_EQ(ruling(), "unproven stayed-compiled");
  observed.control = Control::kNotRun;
  observed.traces = 0;
  EXPECT_EQ(ruling(), "unproven no-toggle");
  run.combination.trigger = Trigger::kTrap;
  EXPECT_EQ(ruling(), "pass");
}

TEST_F(Evidence, WhatDidNotRunNeverPasses) {
  observed = {};
  for (size_t tier = 0; tier < kNames<Tier>.size(); ++tier) {
    for (size_t trigger = 0; trigger < kNames<Trigger>.size(); ++trigger) {
      run.combination = {static_cast<Tier>(tier), static_cast<Trigger>(trigger), false};
      EXPECT_NE(result().verdict(), Verdict::kPass) << tier << ' ' << trigger;
    }
  }
}

}  // namespace
}  // namespace deoptcheck::test
