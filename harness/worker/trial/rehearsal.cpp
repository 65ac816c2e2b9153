#include "harness/worker/trial/rehearsal.h"

#include "harness/worker/trial/disturbance.h"
#include "harness/worker/trial/launched_program.h"

namespace deoptcheck {
namespace {

// Each load gives the case's own objects other identity hashes.
constexpr int kLoadsOfAControl = 6;

void call_own(Trial& trial) {
  if (!needs_tracing(trial.entry())) return trial.call(Phase::kInterpreted);
  trial.fire(trial.entry().calls_here ? kHereSite : kCallerSite, 1);
}

void call_warmups(Trial& trial) {
  for (int arguments = 1; arguments <= trial.body().warmup_count(); ++arguments) {
    for (int call = 0; call < 2; ++call) trial.call(Phase::kInterpreted, arguments);
  }
}

void make_first_calls(Trial& trial) {
  constexpr int kFirstCalls = 3;
  int threads = 0;
  bool each_left_more = trial.body().is_program;
  for (int call = 0; call < kFirstCalls; ++call) {
    call_own(trial);
    if (!each_left_more) continue;
    const int before = std::exchange(threads, trial.driver().surroundings().other_threads());
    each_left_more = threads > before;
  }
  // A thousand such calls would smother the machine.
  if (each_left_more) trial.give_up(Reason::kUnsupported, "each call leaves more threads behind");
}

}  // namespace

void rehearse(Trial& trial, const Rehearsal& rehearsal) {
  if (rehearsal.disturbance)
    disturb(trial.driver(), *rehearsal.disturbance, trial.index().manifest());
  if (is_launched(rehearsal.calling)) {
    LaunchedProgram(trial, Phase::kAsItIs, Variant::kUnmodified).run({});
  }
  trial.load(Variant::kRepeatable);
  if (rehearsal.other_call) {
    trial.call(Phase::kInterpreted);
    for (int arguments = 0; arguments <= trial.body().warmup_count(); ++arguments)
      trial.call(Phase::kInterpreted, arguments);
    trial.observation().outcomes = {trial.call(*rehearsal.other_call, Phase::kInterpreted)};
    return;
  }
  if (needs_tracing(trial.entry())) trial.call(Phase::kInterpreted);
  make_first_calls(trial);
  call_warmups(trial);
  for (int64_t call = 2; call < rehearsal.later_calls && !trial.is_out_of_time(); ++call) {
    call_own(trial);
    if (call % 8 == 0) call_warmups(trial);
  }

  // Runs load the classes again, and a trap's calls the warm-ups first.
  const bool loads_again = trial.body().is_program || trial.body().warmup_count() > 0;
  const int loads = rehearsal.disturbance ? kLoadsOfAControl : loads_again ? 1 : 0;
  for (int load = 0; load < loads && (load == 0 || !trial.is_out_of_time()); ++load) {
    trial.load(Variant::kRepeatable);
    call_warmups(trial);
    if (needs_tracing(trial.entry())) trial.call(Phase::kInterpreted);
    for (int call = 0; call < 2; ++call) call_own(trial);
  }
}

}  // namespace deoptcheck
