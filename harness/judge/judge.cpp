#include "harness/judge/judge.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/outcome_text.h"
#include "harness/judge/trace_judge.h"

namespace deoptcheck {
namespace {

struct Finding {
  Verdict verdict;
  std::string message;
  bool lacks_trap = false;
};

const Outcome& wanted_for(const SeenOutcome& seen, const Expectation& expected) {
  const bool is_later = expected.later_outcome && !seen.is_first_call;
  return is_later ? *expected.later_outcome : expected.outcome;
}

// A first call may follow others in the same VM, and then looks like a later one.
bool is_right(const SeenOutcome& seen, const Expectation& expected) {
  return seen.outcome == wanted_for(seen, expected) || seen.outcome == expected.later_outcome;
}

void blame_outcome(const SeenOutcome& seen, const Expectation& expected, Judgement& judgement) {
  const Outcome& wanted = wanted_for(seen, expected);
  std::tie(judgement.expected, judgement.actual) =
      contrast(wanted, seen.outcome, expected.is_program);
  if (seen.is_linkage_error && seen.is_first_call) {
    judgement.verdict = Verdict::kError;
    judgement.message = "the case does not load: " + seen.exception_text;
    return;
  }
  judgement.verdict = Verdict::kFail;
  judgement.wrong_call = seen.position;
  judgement.message = describe_difference(wanted, seen, expected.is_program);
  if (seen.deopts.empty() || seen.position.phase == Phase::kUnmodified) {
    judgement.place = describe(seen.position);
  } else {
    judgement.message += " after deoptimization";
    judgement.place = "after deoptimizing " + describe(seen.deopts.front());
  }
}

std::string mode_problem(const TracingModes& wanted, const TracingModes& seen) {
  const auto text = [](const char* headline, const char* when, int mode, int expected) {
    return fmt::format("{} The tracing mode was {} {}, expected {}.", headline, mode, when,
                       expected);
  };
  if (seen.before != wanted.before) {
    return text(seen.before == 0 ? "Not tracing." : "Already tracing.", "before the start",
                seen.before, wanted.before);
  }
  if (seen.during != wanted.during) {
    return text(seen.during == 0 ? "Not tracing." : "Wrong mode.", "during the trace", seen.during,
                wanted.during);
  }
  return text(seen.after == 0 ? "Not tracing." : "Still tracing.", "after the stop", seen.after,
              wanted.after);
}

Finding never_triggered(const Expectation& expected) {
  if (expected.trigger != Trigger::kInside) return {Verdict::kUnproven, "tracing never started"};
  return {expected.may_miss_here ? Verdict::kSkipped : Verdict::kUnproven,
          "the check neither reaches Deopt.here() nor starts tracing"};
}

Finding missing_proof(const Expectation& expected, const Observation& observed) {
  if (observed.control == Control::kNoEvidence || !observed.lost_exit.empty()) {
    return {Verdict::kUnproven,
            "no evidence of deoptimization: the frame stayed compiled when tracing started"};
  }
  if (observed.traces == 0 && expected.trigger == Trigger::kInside)
    return never_triggered(expected);
  const Verdict verdict = expected.must_prove ? Verdict::kUnproven : Verdict::kSkipped;
  if (expected.trigger == Trigger::kTrap) {
    return {verdict, "the arguments did not make the compiled code trap", true};
  }
  if (observed.trapped_early && expected.is_program && expected.trigger == Trigger::kSweep) {
    return {Verdict::kSkipped, "the compiled code trapped before each site that was tried"};
  }
  if (observed.log_has_gaps && expected.trigger == Trigger::kInside &&
      expected.tier != Tier::kOsr) {
    return {Verdict::kSkipped,
            "the frame had left compiled code before the trigger, as after an "
            "exception, and this VM does not log that"};
  }
  if (expected.trigger == Trigger::kAsync) {
    return {verdict,
            "no toggle met the compiled body at a safepoint: its loops are short or have none"};
  }
  if (expected.tier == Tier::kOsr) return {verdict, "no frame was in OSR code at the trigger"};
  return {Verdict::kUnproven, fmt::format("no evidence that a frame of {} code was deoptimized",
                                          name_of(expected.tier))};
}

const Deopt* find_deopt(const Observation& observed, Tier tier, bool by_trap) {
  const auto found = std::ranges::find_if(observed.deopts, [&](const Deopt& deopt) {
    return deopt.from == tier && deopt.reason.empty() != by_trap;
  });
  return found != observed.deopts.end() ? &*found : nullptr;
}

// Some bodies cannot reach Deopt.here() compiled: HotSpot deoptimizes a frame that catches an
// exception, for one. The frame was still compiled, deoptimized and then traced.
const Deopt* trap_in_place_of_trigger(const Expectation& expected, const Observation& observed) {
  const bool applies = expected.trigger == Trigger::kInside && observed.lost_exit.empty() &&
                       find_deopt(observed, expected.tier, false) == nullptr;
  return applies ? find_deopt(observed, expected.tier, true) : nullptr;
}

bool has_proof(const Expectation& expected, const Observation& observed) {
  return find_deopt(observed, expected.tier, expected.trigger == Trigger::kTrap) != nullptr ||
         trap_in_place_of_trigger(expected, observed) != nullptr;
}

Finding weigh_evidence(const Expectation& expected, const Observation& observed) {
  if (expected.trigger == Trigger::kSweep && expected.has_smali && observed.coverage.empty() &&
      !has_proof(expected, observed)) {
    return {Verdict::kSkipped, "the sweep puts no hooks into smali code"};
  }
  if (expected.tier == Tier::kTiered) return {Verdict::kPass, ""};
  if (expected.tier == Tier::kInterpreter) {
    if (observed.traces == 0) return never_triggered(expected);
  } else if (!observed.not_compiled.empty()) {
    return {Verdict::kUnproven, observed.not_compiled};
  } else if (!has_proof(expected, observed)) {
    return missing_proof(expected, observed);
  } else if (observed.control != Control::kDeoptimized) {
    // A trap is proven without tracing, and a frame that is only marked proves nothing by itself.
    const bool tracing_worked = std::ranges::any_of(
        observed.deopts, [](const Deopt& deopt) { return deopt.evidence == kEvidenceOfExit; });
    if (!tracing_worked) return missing_proof(expected, observed);
    return {Verdict::kFail, "no recovery: the thread did not run compiled code after the trace"};
  }
  if (!observed.lost_exit.empty()) {
    return {Verdict::kFail, fmt::format("the trace has no exit event for {}, which was running "
                                        "when tracing started",
                                        observed.lost_exit)};
  }
  if (const Deopt* trap = trap_in_place_of_trigger(expected, observed)) {
    return {Verdict::kPass,
            "the VM deoptimized the frame before tracing started: " + describe(*trap)};
  }
  return {Verdict::kPass, ""};
}

Finding judge_sampling(const Expectation& expected, const Observation& observed) {
  if (!observed.not_compiled.empty()) return {Verdict::kUnproven, observed.not_compiled};
  if (observed.traces == 0 && expected.tier != Tier::kTiered) return never_triggered(expected);
  for (const Deopt& deopt : observed.deopts) {
    if (deopt.reason.empty()) return {Verdict::kFail, "sampling deoptimized " + describe(deopt)};
  }
  return {Verdict::kPass, ""};
}

Finding judge_tracing(const Expectation& expected, const Observation& observed) {
  for (const TracingModes& modes : observed.modes) {
    if (modes != expected.modes) return {Verdict::kFail, mode_problem(expected.modes, modes)};
  }
  if (!observed.trace_problem.empty()) return {Verdict::kFail, observed.trace_problem};
  if (!observed.error.empty()) return {Verdict::kError, observed.error};
  if (!observed.unsupported.empty()) return {Verdict::kSkipped, observed.unsupported};
  if (observed.outcomes.empty()) {
    return observed.not_compiled.empty() ? Finding{Verdict::kError, "the body was never called"}
                                         : Finding{Verdict::kUnproven, observed.not_compiled};
  }
  Finding finding = expected.modes.during == kSamplingMode ? judge_sampling(expected, observed)
                                                           : weigh_evidence(expected, observed);
  if (finding.verdict != Verdict::kPass || !expected.trace) return finding;
  if (observed.calls.overflowed)
    return {Verdict::kError, R"(the trace is too long to check "trace" against)"};
  std::string unmet = unmet_expectation(*expected.trace, observed.calls);
  return unmet.empty() ? finding : Finding{Verdict::kFail, std::move(unmet)};
}

}  // namespace

Judgement judge(const Expectation& expected, const Observation& observed) {
  Judgement judgement;
  for (const TracingModes& modes : observed.modes) {
    if (!judgement.modes || *judgement.modes == expected.modes) judgement.modes = modes;
  }
  for (const SeenOutcome& seen : observed.outcomes) {
    if (is_right(seen, expected)) continue;
    blame_outcome(seen, expected, judgement);
    return judgement;
  }
  judgement.expected = outcome_json(expected.outcome, expected.is_program);
  if (!observed.outcomes.empty()) judgement.actual = judgement.expected;
  Finding finding = judge_tracing(expected, observed);
  judgement.verdict = finding.verdict;
  judgement.needs_untaught_vm = finding.verdict == Verdict::kUnproven && finding.lacks_trap;
  judgement.message = std::move(finding.message);
  return judgement;
}

}  // namespace deoptcheck
