#pragma once

#include "results/model/kinds.h"

namespace deoptcheck {

// Why a run did not pass. docs/verdicts.md explains each.
enum class Reason {
  // Ruled out, or lacking: the run is skipped.
  kRequirement,
  kRuledOut,
  kVmLacks,
  kUnsupported,
  kListed,
  kBuiltOnly,
  kCannotBearStress,
  // A miss: skipped beside the case's proofs, and otherwise unproven.
  kHereNotReached,
  kNoTrap,
  kTrappedEarly,
  kUnlogged,
  kNoToggle,
  kNoSafepoint,
  kNoOsrFrame,
  kNoHooks,
  kTooSlowToSweep,
  kNotCaught,
  // Unproven.
  kNotCompiled,
  kStayedCompiled,
  kNoEvidence,
  kNoMechanism,
  kTooFewProven,
  // The VM did wrong.
  kWrongOutcome,
  kWrongFrame,
  kWrongMode,
  kBadTrace,
  kNoRecovery,
  kSamplingDeoptimized,
  kBuildFailed,
  kCrashed,
  kExited,
  kHung,
  // Errors.
  kBadCase,
  kFailsInInterpreter,
  kFailsAlready,
  kNoControl,
  kUnstable,
  kTooSlow,
  kHeapFull,
  kObjectDeath,
  kJitOff,
  kKilled,
  kSetUp,
  kTraceTooLong,
  kNotRun,
};

template <>
inline constexpr auto kNames<Reason> = std::to_array<std::string_view>({"requirement",
                                                                        "ruled-out",
                                                                        "vm-lacks",
                                                                        "unsupported",
                                                                        "listed",
                                                                        "built-only",
                                                                        "cannot-bear-stress",
                                                                        "here-not-reached",
                                                                        "no-trap",
                                                                        "trapped-early",
                                                                        "unlogged",
                                                                        "no-toggle",
                                                                        "no-safepoint",
                                                                        "no-osr-frame",
                                                                        "no-hooks",
                                                                        "too-slow-to-sweep",
                                                                        "not-caught",
                                                                        "not-compiled",
                                                                        "stayed-compiled",
                                                                        "no-evidence",
                                                                        "no-mechanism",
                                                                        "too-few-proven",
                                                                        "wrong-outcome",
                                                                        "wrong-frame",
                                                                        "wrong-mode",
                                                                        "bad-trace",
                                                                        "no-recovery",
                                                                        "sampling-deoptimized",
                                                                        "build-failed",
                                                                        "crashed",
                                                                        "exited",
                                                                        "hung",
                                                                        "bad-case",
                                                                        "fails-in-interpreter",
                                                                        "fails-already",
                                                                        "no-control",
                                                                        "unstable",
                                                                        "too-slow",
                                                                        "heap-full",
                                                                        "object-death",
                                                                        "jit-off",
                                                                        "killed",
                                                                        "set-up",
                                                                        "trace-too-long",
                                                                        "not-run"});
static_assert(kNames<Reason>.size() == static_cast<size_t>(Reason::kNotRun) + 1);

// Whether the run was made and gave the right results, but found no moment for its trigger.
constexpr bool is_miss(Reason reason) {
  return reason >= Reason::kHereNotReached && reason <= Reason::kNotCaught;
}

// Why a sweep did not prove a site that it reached.
enum class SiteMiss {
  kOverBudget,
  kOutOfTime,
  kNotCompiled,
  kTrapped,
  kNotInOsr,
  kNotVisited,
  kNoEvidence,
  kChangedByHook,
};

template <>
inline constexpr auto kNames<SiteMiss> = std::to_array<std::string_view>(
    {"left out by the budget", "left out for time", "not compiled", "after a trap",
     "outside OSR code", "not visited again", "without evidence", "in code that a hook changed"});

// Whether the harness chose not to try the site.
constexpr bool is_left_out(SiteMiss miss) {
  return miss == SiteMiss::kOverBudget || miss == SiteMiss::kOutOfTime;
}

}  // namespace deoptcheck
