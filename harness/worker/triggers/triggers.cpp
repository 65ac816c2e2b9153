#include "harness/worker/triggers/triggers.h"

#include "harness/worker/trial/control.h"
#include "harness/worker/trial/rehearsal.h"

namespace deoptcheck {
namespace {

void pull(Trial& trial) {
  if (const auto* rehearsal = std::get_if<Rehearsal>(&trial.request().task))
    return rehearse(trial, *rehearsal);
  if (trial.experiment().calling == Calling::kAsItIs) return run_as_it_is(trial);
  if (trial.experiment().calling == Calling::kOnePass) return run_in_one_pass(trial);
  switch (trial.experiment().trigger) {
    case Trigger::kAround:
      run_around(trial);
      break;
    case Trigger::kInside:
      run_inside(trial);
      break;
    case Trigger::kSweep:
      run_sweep(trial);
      break;
    case Trigger::kAsync:
      run_async(trial);
      break;
    case Trigger::kTrap:
      run_trap(trial);
      break;
    case Trigger::kSpeculate:
      run_speculate(trial);
      break;
    case Trigger::kDebugger:
      run_debugger(trial);
      break;
    case Trigger::kStress:
      throw std::logic_error("a case has no run of stress");
  }
  trial.call(Phase::kRecovering);
}

Observation observe(Driver& driver, const Request& request, const CaseIndex& index,
                    Control control) {
  Trial trial(driver, request, index);
  Observation& observed = trial.observation();
  observed.control = control;
  try {
    pull(trial);
  } catch (const TrialOver&) {
    // The observation says why.
  } catch (const CaseUnsupported& reason) {
    observed.obstacle = {Reason::kUnsupported, reason.what()};
  } catch (const std::runtime_error& error) {
    observed.obstacle = {Reason::kSetUp, error.what()};
    observed.worker_is_spent = true;
  }
  driver.disarm();
  driver.end_census();
  driver.set_visit_listener(nullptr);
  trial.witness().stop_after_call();
  return trial.finish();
}

}  // namespace

Survey load_and_survey(Trial& trial) {
  trial.load(Variant::kRepeatable);
  trial.call(Phase::kInterpreted);
  return trial.survey(0);
}

Observation perform(Driver& driver, const Request& request, const CaseIndex& index) {
  const auto* experiment = std::get_if<Experiment>(&request.task);
  Observation observed;
  if (experiment != nullptr) observed.obstacle = driver.vm().lack(experiment->tier);
  if (observed.obstacle) return observed;

  const bool has_control = experiment != nullptr && experiment->tier != Tier::kInterpreter &&
                           driver.launch().has_agent && driver.vm().can().compiles_on_request;
  const bool ends_vm =
      std::visit([](const auto& task) { return is_launched(task.calling); }, request.task);
  // Nothing comes after a program that ends its VM.
  observed = observe(driver, request, index,
                     has_control && ends_vm ? run_control(driver) : Control::kNotRun);
  const bool went_wrong =
      observed.shows_difference() || !observed.trace_problem.empty() || observed.worker_is_spent;
  if (has_control && !ends_vm && !went_wrong) observed.control = run_control(driver);
  observed.worker_is_spent |= ends_vm || driver.surroundings().other_threads() > 0;
  return observed;
}

}  // namespace deoptcheck
