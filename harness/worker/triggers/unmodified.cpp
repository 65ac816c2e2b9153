#include "harness/worker/triggers/toggler.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {

void run_unmodified(Trial& trial) {
  trial.load(Variant::kUnmodified);
  if (trial.request().trigger == Trigger::kAsync) {
    // How long the program runs is not known, so the pauses grow from microseconds to seconds.
    Toggler toggler(trial, {.longest_pause_seconds = 300e-6, .growth = 1.05});
    toggler.allow(200);
    trial.call_amid_toggles();
    return;
  }
  trial.fire(std::nullopt, 0);
  for (const OwnDeopt& own : trial.take_spontaneous_deopts()) trial.record(own.deopt);
}

}  // namespace deoptcheck
