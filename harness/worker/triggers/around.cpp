#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {

void run_around(Trial& trial) {
  const CompiledBody body(trial, load_and_survey(trial));
  const Testimony testimony = trial.fire(kCallerSite, 1);
  // A caller that stayed compiled hides the call, and that is a missing proof.
  const bool caller_was_interpreted =
      trial.tier() == Tier::kInterpreter || !testimony.proven.empty();
  const bool is_sampling = trial.body().sample_interval_micros > 0;
  if (caller_was_interpreted && !is_sampling && testimony.traces > 0 &&
      testimony.first_entry == nullptr && !testimony.overflowed) {
    trial.reject_trace(
        "the call of the body is not in the trace: it ran compiled while tracing was on");
  }
}

}  // namespace deoptcheck
