#include "harness/host/execute/executor.h"

#include <fmt/format.h>

#include "harness/host/execute/requests.h"
#include "harness/judge/ruling.h"

namespace deoptcheck {

RunResult Executor::execute(const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  RunResult result = run.refused ? judge(run.name(), run.refused->refusal)
                                 : RunResult(run.name(), Verdict::kError);
  result.reproduce = reproduce_command(run, session_.settings());
  try {
    if (!run.refused) decide(run, result);
  } catch (const std::runtime_error& error) {
    result = RunResult(run.name(), Verdict::kError);
    result.message = fmt::format("{}: {}", run.prepared->source.path.string(), error.what());
  }
  const auto elapsed = std::chrono::steady_clock::now() - start;
  result.seconds = std::chrono::ceil<std::chrono::milliseconds>(elapsed).count() / 1000.0;
  return result;
}

void Executor::decide(const Run& run, RunResult& result) {
  const std::shared_ptr<const Reference> reference = references_.of(run);
  const bool is_unmodified = run.combination.tier == Tier::kTiered;
  if (!reference->problem.empty() && !reference->vm_failed) {
    result.message = reference->problem;
    return;
  }
  const std::string& why_not = is_unmodified || !reference->unsupported.empty()
                                   ? reference->unsupported
                                   : reference->cannot_repeat;
  if (!why_not.empty()) {
    result = RunResult(run.name(), Verdict::kSkipped);
    result.reproduce = reproduce_command(run, session_.settings());
    result.message = why_not;
    return;
  }

  if (hung_at_first_call(run)) {
    result = RunResult(run.name(), Verdict::kTimeout);
    result.reproduce = reproduce_command(run, session_.settings());
    result.message = "not made: in an earlier run, the first call hung in the interpreter";
    return;
  }

  const Launch launch = launch_for(run, session_);
  std::unique_ptr<Worker> worker =
      is_unmodified ? session_.new_worker(launch) : session_.take_worker(launch, worker_owner(run));
  bool is_alone = worker->runs() == 0;
  Attempt first = attempt(session_.settings(), run, *reference, *worker);
  // A compiler speculates in the JDK's own methods only if no earlier case has taught it better.
  if (!is_alone && first.judgement.needs_untaught_vm) {
    session_.give_back(std::exchange(worker, session_.new_worker(launch)), worker_owner(run));
    is_alone = true;
    first = attempt(session_.settings(), run, *reference, *worker);
  }
  // If the reference died, so may this VM, and that is then the verdict. Nothing else can be.
  if (reference->vm_failed && first.reply.observation) {
    result.message = reference->problem;
    return;
  }

  const Judgement& judgement = first.judgement;
  result = RunResult(run.name(), judgement.verdict);
  result.reproduce = reproduce_command(run, session_.settings());
  result.message = judgement.message;
  result.place = judgement.place;
  result.expected = judgement.expected;
  result.actual = judgement.actual;
  result.tracing = judgement.modes;
  if (auto& observed = first.reply.observation) {
    result.deopts = std::move(observed->deopts);
    result.coverage = std::move(observed->coverage);
  }
  if (result.verdict() == Verdict::kError) {
    result.message = run.prepared->source.path.string() + ": " + result.message;
  }
  if (Target& target = worker->target(); is_red(result.verdict()) && !target.name().empty()) {
    target.require_health();
    result.message += "\non " + target.name();
  }
  if (!is_failure(result.verdict()))
    return session_.give_back(std::move(worker), worker_owner(run));

  const std::optional<Position>& stop = first.reply.position;
  if (result.verdict() == Verdict::kTimeout && stop && stop->phase == Phase::kInterpreted &&
      stop->call == 1) {
    const std::lock_guard lock(mutex_);
    hung_.emplace(run.vm, run.check);
  }
  Artifacts& artifacts = session_.artifacts();
  const std::string log = artifacts.keep(result, first.reply.log_name, first.reply.log);
  if (!log.empty()) result.message += "\nsee " + log;
  artifacts.keep(result, "run.trace", worker->last_trace());
  worker.reset();
  if (!reference->vm_failed) investigator_.investigate(run, *reference, first, is_alone, result);
}

bool Executor::hung_at_first_call(const Run& run) {
  const std::lock_guard lock(mutex_);
  return hung_.contains({run.vm, run.check});
}

}  // namespace deoptcheck
