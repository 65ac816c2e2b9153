#include "harness/execute/executor.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/requests.h"
#include "harness/judge/outcome_text.h"

namespace deoptcheck {
namespace {

struct Suspect {
  const char* option;
  const char* mechanism;
};

// The first two can each hide the other, so the symptom decides which of them comes first.
constexpr auto kSuspects = std::to_array<Suspect>({
    {"-XX:-EliminateLocks", "how eliminated locks are taken again (relocking)"},
    {"-XX:-EliminateAllocations",
     "how escape analysis's scalar-replaced objects and arrays get their fields and elements back"},
    {"-XX:-OptimizeStringConcat", "the state kept for a fused string concatenation"},
    {"-XX:-UseLoopPredicate", "the state kept for loop predicates"},
});

Expectation expectation_of(const Run& run, const Reference& reference) {
  const PreparedCase& prepared = *run.prepared;
  const bool is_unmodified = run.combination.tier == Tier::kTiered;
  const auto toggles = [](const PreparedCheck& check) {
    return check.entry.calls_here || check.entry.starts_tracing;
  };
  return {.outcome = is_unmodified ? reference.unmodified : reference.first,
          .later_outcome = is_unmodified ? std::nullopt : reference.later,
          .is_program = prepared.source.is_program,
          .modes = prepared.source.tracing,
          .tier = run.combination.tier,
          .trigger = run.combination.trigger,
          .must_prove = owes_proof(run),
          .may_miss_here = std::ranges::count_if(prepared.checks, toggles) > 1,
          .trace = expected_trace(*run.check, run.combination.trigger)};
}

bool sweeps_only_smali(const Run& run, const RunResult& result) {
  return run.combination.trigger == Trigger::kSweep && result.coverage.empty() &&
         !run.vm->install.dexer.empty() && fs::is_directory(run.prepared->source.path / "smali");
}

bool is_failure(Verdict verdict) { return is_red(verdict) && verdict != Verdict::kUnproven; }

}  // namespace

RunResult Executor::execute(const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  RunResult result = run.blank_result();
  result.reproduce = reproduce_command(run, session_.settings());
  try {
    if (!run.settled) decide(run, result);
  } catch (const std::runtime_error& error) {
    result.verdict = Verdict::kError;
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
  if (!is_unmodified && !reference->cannot_repeat.empty()) {
    result.verdict = Verdict::kSkipped;
    result.message = reference->cannot_repeat;
    return;
  }

  if (hung_at_first_call(run)) {
    result.verdict = Verdict::kTimeout;
    result.message = "not made: in an earlier run, the first call hung in the interpreter";
    return;
  }

  const Launch launch = launch_for(run, session_);
  std::unique_ptr<Worker> worker =
      is_unmodified ? session_.new_worker(launch) : session_.take_worker(launch, worker_owner(run));
  bool is_alone = worker->runs() == 0;
  Attempt first = attempt(run, *reference, *worker);
  // A compiler speculates in the JDK's own methods only if no earlier case has taught it better.
  if (!is_alone && first.judgement.needs_untaught_vm) {
    session_.give_back(std::exchange(worker, session_.new_worker(launch)), worker_owner(run));
    is_alone = true;
    first = attempt(run, *reference, *worker);
  }
  // If the reference died, so may this VM, and that is then the verdict. Nothing else can be.
  if (reference->vm_failed && first.reply.observation) {
    result.message = reference->problem;
    return;
  }

  const Judgement& judgement = first.judgement;
  result.verdict = judgement.verdict;
  result.message = judgement.message;
  result.place = judgement.place;
  result.expected = judgement.expected;
  result.actual = judgement.actual;
  result.tracing = judgement.modes;
  if (auto& observed = first.reply.observation) {
    result.deopts = std::move(observed->deopts);
    result.coverage = std::move(observed->coverage);
  }
  if (result.verdict == Verdict::kError) {
    result.message = run.prepared->source.path.string() + ": " + result.message;
  }
  if (result.verdict == Verdict::kUnproven && sweeps_only_smali(run, result)) {
    result.verdict = Verdict::kSkipped;
    result.message = "the sweep puts no hooks into smali code";
  }
  if (Target& target = worker->target(); is_red(result.verdict) && !target.name().empty()) {
    target.require_health();
    result.message += "\non " + target.name();
  }
  if (!is_failure(result.verdict)) return session_.give_back(std::move(worker), worker_owner(run));

  const std::optional<Position>& stop = first.reply.position;
  if (result.verdict == Verdict::kTimeout && stop && stop->phase == Phase::kInterpreted &&
      stop->call == 1) {
    const std::lock_guard lock(mutex_);
    hung_.emplace(run.vm, run.check);
  }
  Artifacts& artifacts = session_.artifacts();
  const std::string log = artifacts.keep(result, first.reply.log_name, first.reply.log);
  if (!log.empty()) result.message += "\nsee " + log;
  artifacts.keep(result, "run.trace", worker->last_trace());
  worker.reset();
  if (!reference->vm_failed) investigate(run, *reference, first, is_alone, result);
}

bool Executor::hung_at_first_call(const Run& run) {
  const std::lock_guard lock(mutex_);
  return hung_.contains({run.vm, run.check});
}

Executor::Attempt Executor::attempt(const Run& run, const Reference& reference, Worker& worker) {
  const Settings& settings = session_.settings();
  Attempt made{worker.run(request_for(run, settings), settings.timeout_seconds), {}};
  const Expectation expected = expectation_of(run, reference);
  if (made.reply.observation) {
    made.judgement = judge(expected, *made.reply.observation);
    return made;
  }
  made.judgement.verdict = made.reply.verdict;
  made.judgement.message = made.reply.message;
  if (made.reply.position) made.judgement.place = describe(*made.reply.position);
  if (!reference.vm_failed) {
    made.judgement.expected = outcome_json(expected.outcome, expected.is_program);
  }
  return made;
}

void Executor::investigate(const Run& run, const Reference& reference, const Attempt& failed,
                           bool was_alone, RunResult& result) {
  const std::optional<Position>& wrong_call = failed.judgement.wrong_call;
  if (wrong_call && references_.disagrees_with_itself(run, reference, wrong_call->call)) {
    result.verdict = Verdict::kError;
    result.message = nondeterministic(run);
    return;
  }
  if (!session_.settings().diagnoses) return;
  if (!was_alone) {
    const std::unique_ptr<Worker> alone = session_.new_worker(launch_for(run, session_));
    result.repeated_alone = is_failure(attempt(run, reference, *alone).judgement.verdict);
  }

  const Combination& combination = run.combination;
  const bool is_optimized =
      combination.tier != Tier::kInterpreter && combination.tier != Tier::kBaseline;
  const std::optional<Position>& position = wrong_call ? wrong_call : failed.reply.position;
  const bool is_about_state = position && position->phase > Phase::kWarmUp;
  if (combination.trigger == Trigger::kAsync) {
    // The failure depends on timing, so a green run under another option would mean nothing.
    if (wrong_call && wrong_call->phase == Phase::kTriggered) {
      result.message +=
          "\nthe frame was stopped at a safepoint: look at whether the interpreter "
          "re-executes the bytecode there";
    }
  } else if (is_optimized && is_about_state && result.repeated_alone.value_or(true) &&
             run.vm->identity.family == "hotspot") {
    const bool is_about_locks = !wrong_call || result.actual.find("Monitor") != std::string::npos;
    result.message += suspect_optimization(run, reference, is_about_locks);
  }
}

std::string Executor::suspect_optimization(const Run& run, const Reference& reference,
                                           bool is_about_locks) {
  {
    const std::lock_guard lock(mutex_);
    // It costs VM starts, so past the first few failures each check gets it once.
    constexpr size_t kFirstFew = 4;
    const bool is_new = diagnosed_.emplace(run.vm, run.check).second;
    if (!is_new && diagnosed_.size() > kFirstFew) return "";
  }
  auto suspects = kSuspects;
  if (!is_about_locks) std::swap(suspects[0], suspects[1]);
  for (const Suspect& suspect : suspects) {
    Launch launch = launch_for(run, session_);
    launch.options.insert(launch.options.end(),
                          {"-XX:+IgnoreUnrecognizedVMOptions", suspect.option});
    const Verdict verdict = attempt(run, reference, *session_.new_worker(launch)).judgement.verdict;
    if (verdict == Verdict::kPass) {
      return fmt::format("\nit passes with {}: look at {}", suspect.option, suspect.mechanism);
    }
    // Each further try could cost another timeout.
    if (verdict == Verdict::kTimeout) break;
  }
  return "";
}

}  // namespace deoptcheck
