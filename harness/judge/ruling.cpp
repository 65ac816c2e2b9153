#include "harness/judge/ruling.h"

#include <stdexcept>

namespace deoptcheck {

Verdict verdict_for(Reason reason) {
  switch (reason) {
    case Reason::kRequirement:
    case Reason::kRuledOut:
    case Reason::kVmLacks:
    case Reason::kUnsupported:
    case Reason::kListed:
    case Reason::kBuiltOnly:
    case Reason::kCannotBearStress:
      return Verdict::kSkipped;
    case Reason::kHereNotReached:
    case Reason::kNoTrap:
    case Reason::kTrappedEarly:
    case Reason::kUnlogged:
    case Reason::kNoToggle:
    case Reason::kNoSafepoint:
    case Reason::kNoOsrFrame:
    case Reason::kNoHooks:
    case Reason::kTooSlowToSweep:
    case Reason::kNotCaught:
    case Reason::kNotCompiled:
    case Reason::kStayedCompiled:
    case Reason::kNoEvidence:
    case Reason::kNoMechanism:
    case Reason::kTooFewProven:
      return Verdict::kUnproven;
    case Reason::kWrongOutcome:
    case Reason::kWrongFrame:
    case Reason::kWrongMode:
    case Reason::kBadTrace:
    case Reason::kNoRecovery:
    case Reason::kSamplingDeoptimized:
    case Reason::kBuildFailed:
      return Verdict::kFail;
    case Reason::kCrashed:
    case Reason::kExited:
      return Verdict::kCrash;
    case Reason::kHung:
      return Verdict::kTimeout;
    case Reason::kBadCase:
    case Reason::kFailsInInterpreter:
    case Reason::kFailsAlready:
    case Reason::kNoControl:
    case Reason::kUnstable:
    case Reason::kTooSlow:
    case Reason::kHeapFull:
    case Reason::kObjectDeath:
    case Reason::kJitOff:
    case Reason::kKilled:
    case Reason::kSetUp:
    case Reason::kTraceTooLong:
    case Reason::kNotRun:
      return Verdict::kError;
  }
  throw std::logic_error("a reason without a verdict");
}

RunResult judge(RunName name, const Refusal& refusal) {
  RunResult result(std::move(name), verdict_for(refusal.reason), refusal.reason);
  result.message = refusal.message;
  return result;
}

}  // namespace deoptcheck
