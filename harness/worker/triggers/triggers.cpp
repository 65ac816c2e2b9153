#include "harness/worker/triggers/triggers.h"

#include "harness/worker/trial/control.h"

namespace deoptcheck {
namespace {

void shift_hash_codes(JNIEnv* env) {
  const LocalFrame frame(env);
  jint hash = 0;
  tracer().jvmti()->GetObjectHashCode(env->NewIntArray(0), &hash);
}

void run_plain_calls(Trial& trial) {
  trial.load(Variant::kRepeatable);
  constexpr int64_t kFirstCalls = 3;
  const int64_t calls = trial.request().plain_calls;
  int threads = 0;
  bool each_left_more = trial.request().is_program && calls >= kFirstCalls;
  for (int64_t call = 0; call < std::min(calls, kFirstCalls); ++call) {
    trial.call(Phase::kInterpreted);
    if (!each_left_more) continue;
    const int before = std::exchange(threads, trial.driver().other_threads());
    each_left_more = threads > before;
  }
  // A thousand such calls would smother the machine.
  if (each_left_more) {
    trial.give_up(&Observation::unsupported, "each run of the program leaves more threads behind");
  }
  for (int64_t call = kFirstCalls; call < calls && !trial.is_out_of_time(); ++call) {
    trial.call(Phase::kInterpreted);
  }
}

void pull(Trial& trial) {
  const Request& request = trial.request();
  if (request.unmodified) return run_unmodified(trial);
  if (!request.trigger) return run_plain_calls(trial);
  switch (*request.trigger) {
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
  }
  trial.call(Phase::kRecovering);
}

// Says whether the run came to its planned end.
bool observe(Driver& driver, const Request& request, const CaseIndex& index,
             Observation& observed) {
  Trial trial(driver, request, index);
  bool finished = false;
  try {
    pull(trial);
    finished = true;
  } catch (const TrialOver&) {
    // The observation says why.
  } catch (const CaseUnsupported& reason) {
    trial.observation().unsupported = reason.what();
  } catch (const std::runtime_error& error) {
    trial.observation().error = error.what();
    trial.observation().worker_is_spent = true;
  }
  driver.disarm();
  driver.end_census();
  trial.witness().stop_after_call();
  driver.last_trace = trial.witness().take_recording();
  observed = std::move(trial.observation());
  return finished;
}

}  // namespace

Survey load_and_survey(Trial& trial) {
  trial.load(Variant::kRepeatable);
  trial.call(Phase::kInterpreted);
  return trial.survey(nullptr);
}

Observation perform(Driver& driver, const Request& request, const CaseIndex& index) {
  Observation observed;
  observed.unsupported = driver.vm().why_not(request.tier);
  if (!observed.unsupported.empty()) return observed;
  if (request.shift_hash_codes) shift_hash_codes(driver.vm().env());

  if (observe(driver, request, index, observed) && request.tier != Tier::kInterpreter) {
    observed.control = run_control(driver);
    if (observed.control != Control::kDeoptimized) {
      std::erase_if(observed.deopts,
                    [](const Deopt& deopt) { return deopt.evidence == kEvidenceOfRecheck; });
    }
  }
  if (!request.unmodified) driver.output().take();
  observed.worker_is_spent |= request.unmodified || driver.other_threads() > 0;
  return observed;
}

}  // namespace deoptcheck
