#include "harness/worker/triggers/toggler.h"

namespace deoptcheck {
namespace {

void toggle(SideThread& thread) {
  constexpr double kLongestHoldSeconds = 100e-6;
  constexpr size_t kToggleRecords = 4096;
  tracer().start_tracing(current_env(), trace_of(kToggleRecords));
  thread.wait(kLongestHoldSeconds);
  tracer().stop_tracing(current_env());
}

}  // namespace

Toggler::Toggler(Trial& trial, Pace pace)
    : SideThread(pace, trial.random().next(), 0, toggle), trial_(trial) {
  trial.witness().set_brief(
      {.watching = true, .recheck = true, .variant = trial.witness().brief().variant});
}

Toggler::~Toggler() {
  if (std::string failure = end(); !failure.empty())
    trial_.observation().obstacle = {Reason::kSetUp, std::move(failure)};
  // The trace that was running when this began, if no toggle has come to stop it.
  tracer().stop_tracing(current_env());
  trial_.witness().set_brief({.variant = trial_.witness().brief().variant});
  trial_.record(trial_.witness().take_testimony());
}

}  // namespace deoptcheck
