#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/toggler.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

constexpr double kShortestPauseSeconds = 200e-6;
constexpr int kHitsWanted = 20;
constexpr int kHitsWantedWhenRecompiling = 6;
constexpr int kToggles = 60;
// A miss is bad luck, and must not become a red gate.
constexpr int kTogglesWhenProofIsOwed = 5000;

}  // namespace

void run_async(Trial& trial) {
  CompiledBody body(trial, load_and_survey(trial));
  const int hits_wanted =
      trial.vm().can().keeps_code_across_tracing ? kHitsWanted : kHitsWantedWhenRecompiling;
  const double pause = std::max(kShortestPauseSeconds, trial.last_call_seconds() / 4);

  // A deoptimized call ends in the interpreter, where a toggle would be wasted. Only a long call
  // has the time to reach compiled code again.
  const int toggles_in_a_call = pause > kShortestPauseSeconds ? 4 : 1;

  Toggler toggler(trial, {pause, 1});
  int hits = 0;
  const auto is_done = [&] {
    if (trial.experiment().must_prove && !trial.has_proof())
      return toggler.actions() >= kTogglesWhenProofIsOwed;
    return hits >= hits_wanted || toggler.actions() >= kToggles ||
           (trial.is_out_of_time() && toggler.actions() > 0);
  };
  while (!is_done()) {
    toggler.allow(toggler.actions() + toggles_in_a_call);
    const Testimony testimony = trial.call_amid_toggles();
    if (testimony.traces == 0) continue;
    hits += std::ranges::any_of(
        testimony.proven, [&](const OwnDeopt& own) { return own.deopt.from == trial.tier(); });
    const auto paused = toggler.pause();
    body.restore_after(testimony);
  }
}

}  // namespace deoptcheck
