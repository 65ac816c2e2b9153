#include "harness/model/trigger_spec.h"
#include "harness/worker/trial/launched_program.h"
#include "harness/worker/triggers/toggler.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {

void run_as_it_is(Trial& trial) {
  LaunchedProgram program(trial, Phase::kAsItIs, Variant::kUnmodified);
  if (spec_of(trial.experiment().trigger).leaves_program_alone) program.run({});

  std::optional<Toggler> toggler;
  // The first trace is running as main begins, so that the shortest program meets one.
  program.run(
      {.before_main =
           [&] {
             tracer().start_tracing(current_env(), trial.firing_trace());
             toggler.emplace(trial, Toggler::kPaceOfAProgram).allow(Toggler::kTogglesOfAProgram);
           },
       .before_halt = [&] { toggler.reset(); }});
}

}  // namespace deoptcheck
