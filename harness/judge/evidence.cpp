#include "harness/judge/evidence.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/trace_judge.h"
#include "harness/model/trigger_spec.h"

namespace deoptcheck {
namespace {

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

class Evidence {
 public:
  Evidence(const Charge& charge, Calling calling, const Observation& observed)
      : charge_(charge),
        observed_(observed),
        tier_(charge.name.tier.value()),
        spec_(spec_of(charge.name.trigger.value())),
        is_one_pass_(calling == Calling::kOnePass) {}

  Finding weigh() const {
    if (observed_.obstacle) return of_obstacle(*observed_.obstacle);
    const bool awaits_trigger = charge_.needs_tracing && observed_.traces == 0;
    if (observed_.compared_calls == 0 && !awaits_trigger)
      return {Reason::kSetUp, "the body was never called"};
    if (charge_.modes.during == kSamplingMode) return of_sampling();
    if (tier_ == Tier::kTiered) return of_tiered();
    if (tier_ == Tier::kInterpreter) {
      if (observed_.traces == 0) return never_triggered();
    } else if (!has_proof()) {
      return missing_proof();
    } else if (observed_.control != Control::kDeoptimized) {
      return of_failed_control();
    }
    if (!observed_.lost_exit.empty()) {
      return {
          Reason::kBadTrace,
          fmt::format("the trace has no exit event for {}, which was running when tracing started",
                      observed_.lost_exit)};
    }
    if (const std::string lacking = unmet_mechanism(); !lacking.empty())
      return of_mechanism(lacking);
    const Deopt* trap = trap_in_place_of_trigger();
    return {{},
            trap != nullptr
                ? "the VM deoptimized the frame before tracing started: " + describe(*trap)
                : ""};
  }

 private:
  static Finding stayed_compiled() {
    return {Reason::kStayedCompiled,
            "no evidence of deoptimization: the frame stayed compiled when tracing started"};
  }

  // Only a VM that deoptimizes the known method may miss.
  Finding miss(Reason reason, std::string message, bool is_excusable = true) const {
    if (observed_.control == Control::kNoEvidence) return stayed_compiled();
    if (observed_.control == Control::kNotRun && tier_ != Tier::kInterpreter) {
      return {Reason::kNotCompiled,
              message + ", and the VM did not compile the harness's control method"};
    }
    return {reason, std::move(message), is_excusable};
  }

  std::string unmet_mechanism() const {
    const Mechanism& wanted = charge_.mechanism;
    const auto lacks = [&](const auto& shows_it) {
      return std::ranges::none_of(observed_.deopts, [&](const Deopt& deopt) {
        return deopt.from == tier_ && shows_it(deopt);
      });
    };
    // Code from an edited profile lacks a path, and may so lose more than the case's own code does.
    const auto lacks_removal = [&](int Removed::*kind) {
      return lacks([&](const Deopt& one) {
        return one.removed.*kind > 0 && one.forced_by != Forcing::kProfile;
      });
    };
    if (wanted.removed_allocation && lacks_removal(&Removed::allocations)) {
      return "the compiler had removed no allocation from the code that was deoptimized";
    }
    if (wanted.removed_lock && lacks_removal(&Removed::locks)) {
      return "the compiler had removed no lock from the code that was deoptimized";
    }
    if (wanted.full_heap && !observed_.filled_heap) return "the heap was never full";
    for (const std::string& reason : wanted.traps) {
      // A VM with JVMCI has reasons such as bimorphic_or_optimized_type_check.
      const auto has_reason = [&](const Deopt& one) {
        const bool is_named = one.reason == reason || one.reason.starts_with(reason + "_or_");
        return is_named && one.forced_by != Forcing::kBranch;
      };
      if (lacks(has_reason)) return fmt::format("no trap for {} was taken", reason);
    }
    return "";
  }

  Finding of_mechanism(const std::string& lacking) const {
    const std::string& option = charge_.steering_option;
    if (!option.empty()) return {Reason::kRuledOut, fmt::format("{} under {}", lacking, option)};
    return {Reason::kNoMechanism, lacking + R"(, which the case's "proves" requires)"};
  }

  Finding of_obstacle(const Refusal& obstacle) const {
    // A baseline compiler may decline a method whose dead locals it must keep for a debugger.
    const bool is_for_debugger =
        obstacle.reason == Reason::kNotCompiled && spec_.debugs && tier_ == Tier::kBaseline;
    const bool is_miss = obstacle.reason == Reason::kTooSlowToSweep ||
                         obstacle.reason == Reason::kNoOsrFrame || is_for_debugger;
    return is_miss ? miss(obstacle.reason, obstacle.message, charge_.mechanism == Mechanism())
                   : Finding{obstacle.reason, obstacle.message};
  }

  Finding never_triggered() const {
    if (spec_.sites != TriggerSpec::Sites::kHere)
      return {Reason::kNoToggle, "tracing never started"};
    return miss(Reason::kHereNotReached,
                "the check neither reaches Deopt.here() nor starts tracing", charge_.may_miss_here);
  }

  Finding of_sampling() const {
    if (observed_.traces == 0 && tier_ != Tier::kTiered) return never_triggered();
    for (const Deopt& deopt : observed_.deopts) {
      if (deopt.reason.empty())
        return {Reason::kSamplingDeoptimized, "sampling deoptimized " + describe(deopt)};
    }
    return {};
  }

  // The VM chooses what to compile, so no frame of the program's is owed.
  Finding of_tiered() const {
    if (spec_.leaves_program_alone) return {};
    if (observed_.control == Control::kNoEvidence) return stayed_compiled();
    return observed_.traces == 0 ? never_triggered() : Finding{};
  }

  // A trap is proven without tracing, and a frame that is only marked proves nothing by itself.
  Finding of_failed_control() const {
    if (observed_.control == Control::kNotRun) {
      return {Reason::kNotCompiled, "the VM did not compile the harness's control method"};
    }
    const bool tracing_worked = std::ranges::any_of(
        observed_.deopts, [](const Deopt& deopt) { return deopt.evidence == kEvidenceOfExit; });
    if (!tracing_worked) return stayed_compiled();
    return {Reason::kNoRecovery,
            "no recovery: the thread did not run compiled code after the trace"};
  }

  Finding missing_proof() const {
    using Sites = TriggerSpec::Sites;
    if (observed_.control == Control::kNoEvidence || !observed_.lost_exit.empty())
      return stayed_compiled();
    if (const std::string lacking = unmet_mechanism(); !lacking.empty()) {
      if (charge_.steering_option.empty()) return of_mechanism(lacking);
      // An option may rule out every trap, but the case still owes some proof.
      if (spec_.proof == TriggerSpec::Proof::kTrap)
        return miss(Reason::kNoTrap, of_mechanism(lacking).message);
    }
    if (is_one_pass_) {
      return miss(Reason::kNotCaught,
                  fmt::format("the one pass caught no frame of {} code", name_of(tier_)));
    }
    if (spec_.sites == Sites::kEvery && charge_.has_smali && observed_.coverage.empty()) {
      return miss(Reason::kNoHooks, "the sweep puts no hooks into smali code");
    }
    if (spec_.sites == Sites::kHere && observed_.traces == 0) return never_triggered();
    if (charge_.is_foreign_trap && observed_.control == Control::kDeoptimized) {
      return {Reason::kVmLacks, "this VM does not speculate on what the warm-up's arguments do"};
    }
    if (spec_.miss) return miss(*spec_.miss, spec_.miss_message, !charge_.must_prove);
    if (spec_.sites == Sites::kEvery && observed_.trapped_early && charge_.is_program) {
      return miss(Reason::kTrappedEarly,
                  "the compiled code trapped before each site that was tried");
    }
    if (tier_ == Tier::kOsr) {
      return miss(Reason::kNoOsrFrame, "no frame was in OSR code at the trigger",
                  !charge_.must_prove);
    }
    if (spec_.proof == TriggerSpec::Proof::kToldFrameOrTrap && observed_.log_has_gaps) {
      return miss(Reason::kUnlogged,
                  "the frame had left compiled code before the trigger, as after an exception, and "
                  "this VM does not log that");
    }
    return {Reason::kNoEvidence,
            fmt::format("no evidence that a frame of {} code was deoptimized", name_of(tier_))};
  }

  const Deopt* find_deopt(bool by_trap) const {
    const auto found = std::ranges::find_if(observed_.deopts, [&](const Deopt& deopt) {
      return deopt.from == tier_ && deopt.reason.empty() != by_trap;
    });
    return found != observed_.deopts.end() ? &*found : nullptr;
  }

  // Some bodies cannot reach Deopt.here() compiled: HotSpot deoptimizes a frame that catches an
  // exception, for one. The frame was still compiled, deoptimized and then traced.
  const Deopt* trap_in_place_of_trigger() const {
    const bool applies = spec_.proof == TriggerSpec::Proof::kToldFrameOrTrap &&
                         observed_.lost_exit.empty() && find_deopt(false) == nullptr;
    return applies ? find_deopt(true) : nullptr;
  }

  bool has_proof() const {
    return find_deopt(spec_.proof == TriggerSpec::Proof::kTrap) != nullptr ||
           trap_in_place_of_trigger() != nullptr;
  }

  const Charge& charge_;
  const Observation& observed_;
  Tier tier_;
  const TriggerSpec& spec_;
  bool is_one_pass_;
};

}  // namespace

std::optional<Finding> tracing_fault(const Charge& charge, const Observation& observed) {
  for (const TracingModes& modes : observed.modes) {
    if (modes != charge.modes)
      return Finding{Reason::kWrongMode, mode_problem(charge.modes, modes)};
  }
  if (!observed.trace_problem.empty()) return Finding{Reason::kBadTrace, observed.trace_problem};
  return std::nullopt;
}

Finding weigh_evidence(const Charge& charge, Calling calling, const Observation& observed) {
  if (std::optional<Finding> fault = tracing_fault(charge, observed)) return *fault;
  Finding finding = Evidence(charge, calling, observed).weigh();
  if (finding.reason || !charge.trace) return finding;
  if (observed.calls.overflowed)
    return {Reason::kTraceTooLong, R"(the trace is too long to check "trace" against)"};
  std::string unmet = unmet_expectation(*charge.trace, observed.calls);
  return unmet.empty() ? finding : Finding{Reason::kBadTrace, std::move(unmet)};
}

}  // namespace deoptcheck
