#include "harness/worker/trial/warm_up.h"

#include "harness/model/trigger_spec.h"

namespace deoptcheck {
namespace {

// HotSpot trusts a profile after 1,000 calls, or after 120 that loop.
constexpr int64_t kWarmupCalls = 1200;
constexpr int64_t kWarmupCallsOfSlowBody = 130;
constexpr int64_t kWarmupCallsOfSlowProgram = 3;
constexpr double kQuickWarmupSeconds = 0.03;
constexpr double kLongestWarmupSeconds = 0.5;

}  // namespace

void warm_up(Trial& trial) {
  const TriggerSpec& spec = spec_of(trial.experiment().trigger);
  const std::optional<int>& asked_calls = trial.body().warmup_calls;
  // Its hot methods are called many times in each call.
  const bool warms_itself = trial.body().is_program && trial.is_slow();
  const int64_t least_calls = warms_itself ? kWarmupCallsOfSlowProgram : kWarmupCallsOfSlowBody;
  // A trap needs a profile that the compiler trusts, so that is worth more time. A mechanism that
  // is owed must not hang on the machine's speed.
  const bool is_owed = trial.experiment().owes_mechanism;
  const bool is_for_traps = spec.proof == TriggerSpec::Proof::kTrap &&
                            !has_hooks(trial.classes().variant()) &&
                            !(warms_itself && spec.warms_up_with_own_arguments);
  const double patience = is_owed || is_for_traps ? 10 : 1;
  const Stopwatch work = Stopwatch::of_cpu();
  const Stopwatch wall;
  for (int64_t call = 0; call < asked_calls.value_or(kWarmupCalls); ++call) {
    call_for_profile(trial, call, Phase::kWarmUp);
    if (asked_calls || wall.seconds() <= kQuickWarmupSeconds) continue;
    const double seconds = work.seconds() / patience;
    if (!is_owed && call >= least_calls && seconds > kQuickWarmupSeconds) break;
    if (seconds > kLongestWarmupSeconds) break;
    if (patience == 1 && wall.seconds() > 4 * kLongestWarmupSeconds) break;
  }
}

// A trap needs a profile without the check's arguments. Other runs need one with them.
void call_for_profile(Trial& trial, int64_t number, Phase phase) {
  const TriggerSpec& spec = spec_of(trial.experiment().trigger);
  const int warmups = trial.body().warmup_count();
  const auto choice =
      static_cast<int>(number % (warmups + (spec.warms_up_with_own_arguments ? 1 : 0)));
  trial.call(phase, choice > 0 || spec.warms_up_with_own_arguments ? choice : warmups);
}

}  // namespace deoptcheck
