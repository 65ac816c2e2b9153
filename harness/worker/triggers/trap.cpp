#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {
namespace {

// Fresh classes that have never seen the check's own arguments.
Survey load_with_warmup_arguments(Trial& trial) {
  trial.load(Variant::kRepeatable);
  Survey all;
  all.is_complete = true;
  for (int arguments = 1; arguments <= trial.body().warmup_count(); ++arguments) {
    trial.call(Phase::kInterpreted, arguments);
    const Survey one = trial.survey(arguments);
    all.is_complete &= one.is_complete;
    std::ranges::copy(one.own_methods, std::back_inserter(all.own_methods));
    std::ranges::copy(one.library_methods, std::back_inserter(all.library_methods));
  }
  return all;
}

}  // namespace

void run_trap(Trial& trial) {
  {
    const CompiledBody body(trial, load_with_warmup_arguments(trial));
    trial.call_expecting_traps();
    trial.call(Phase::kTriggered);
  }
  // The same speculation fails again, now with tracing on.
  const CompiledBody body(trial, load_with_warmup_arguments(trial));
  const bool fired_inside = trial.entry().calls_here && trial.fire(kHereSite, 1).traces > 0;
  if (!fired_inside) trial.fire(kCallerSite, 1);
}

}  // namespace deoptcheck
