#include "harness/host/execute/executor.h"

#include <fmt/format.h>

#include "harness/host/execute/requests.h"
#include "harness/host/execute/session_workers.h"
#include "harness/judge/judge.h"
#include "harness/judge/ruling.h"

namespace deoptcheck {
namespace {

auto key_among_siblings(const Run& run) {
  return std::tuple(run.check, run.combination.tier, run.combination.trigger);
}

}  // namespace

Executor::Executor(Session& session)
    : Executor(session.settings(), session.artifacts(), workers_of(session)) {
  stress_.emplace(session);
}

Executor::Executor(const Settings& settings, Artifacts& artifacts, std::unique_ptr<Workers> workers)
    : settings_(settings),
      artifacts_(artifacts),
      workers_(std::move(workers)),
      inquiry_(*workers_),
      diagnostician_(inquiry_, artifacts) {}

RunResult Executor::execute(const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  RunResult result = run.refused    ? judge(run.name(), run.refused->refusal)
                     : run.prepared ? decide(run)
                                    : stress_.value().execute(run);
  if (result.reproduce.empty()) result.reproduce = reproduce_command(run, settings_);
  if (!result.artifacts.empty()) {
    artifacts_.keep(result, "failure.txt",
                    fmt::format("{} {}  {}\n{}", name_of(result.verdict()), result.case_name,
                                describe_run(result), explain(result)));
  }
  const auto elapsed = std::chrono::steady_clock::now() - start;
  result.seconds = std::chrono::ceil<std::chrono::milliseconds>(elapsed).count() / 1000.0;
  return result;
}

std::variant<Outcome, Refusal> Executor::ask_interpreter(const Run& run) {
  return inquiry_.ask_interpreter(run, charge_for(run, settings_));
}

RunResult Executor::decide(const Run& run) {
  std::optional<Inquiry::Closed> closed;
  try {
    closed = inquiry_.hold(run, charge_for(run, settings_),
                           {.is_case_proven = [&] { return is_case_proven(run); }});
  } catch (const std::runtime_error& error) {
    return judge(
        run.name(),
        {Reason::kSetUp, fmt::format("{}: {}", run.prepared->source.path.string(), error.what())});
  }
  RunResult& result = closed->result;
  note_standing(run.siblings, run, result);
  if (closed->worker && is_red(result.verdict()) && !closed->worker->target_name().empty()) {
    result.message += "\non " + closed->worker->target_name();
  }
  try {
    if (is_failure(result.verdict())) {
      keep_artifacts(run, *closed);
      closed->worker.reset();
      if (settings_.diagnoses && settings_.targets.empty())
        diagnostician_.keep_logs(run, closed->dossier, result);
      if (settings_.diagnoses) diagnostician_.diagnose(run, closed->dossier, result);
    } else if (closed->worker) {
      closed->worker->give_back();
    }
  } catch (const std::runtime_error& error) {
    result.message += fmt::format("\nthe diagnosis could not be finished: {}", error.what());
  }
  return std::move(result);
}

void Executor::keep_artifacts(const Run& run, Inquiry::Closed& closed) {
  RunResult& result = closed.result;
  if (const Death* death = judged_death(closed.dossier)) artifacts_.keep_death(result, *death);
  if (!closed.worker) return;
  artifacts_.keep(result, "run.trace", closed.worker->last_trace());
  VmIdentity vm = closed.worker->identity();
  result.vm_build = fmt::format("{}; digest {}", vm.description, run.vm->identity.build);
  result.vm_options = std::move(vm.options);
  const std::optional<Position> position = judged_position(closed.dossier);
  const std::string stop = position && position->phase > Phase::kCompiling
                               ? describe(*position)
                               : std::string(kFirstTrigger);
  artifacts_.keep_circumstances(
      result, run.vm->install.library,
      settings_.targets.empty() ? reproduce_command(run, settings_) + " --gdb " + shell_quote(stop)
                                : "");
}

// Runs that are yet to come, or are another shard's, are made here for their proof alone.
bool Executor::is_case_proven(const Run& run) {
  if (!run.siblings) return true;
  bool is_owed = can_prove_case(run.combination.tier);
  for (const Run& other : *run.siblings) {
    const auto key = key_among_siblings(other);
    if (!can_prove_case(other.combination.tier) || key == key_among_siblings(run)) continue;
    if (const Standing known = standing_of(run);
        !known.is_proven && !known.owes_proof.contains(key)) {
      const Inquiry::Closed closed = inquiry_.hold(other, charge_for(other, settings_),
                                                   {.is_case_proven = [] { return false; }});
      note_standing(run.siblings, other, closed.result);
      if (closed.worker && !is_failure(closed.result.verdict())) closed.worker->give_back();
    }
    const Standing standing = standing_of(run);
    if (standing.is_proven) return true;
    is_owed |= standing.owes_proof.at(key);
  }
  return !is_owed;
}

Executor::Standing Executor::standing_of(const Run& run) {
  const std::lock_guard lock(mutex_);
  return standings_[run.siblings];
}

void Executor::note_standing(const Siblings& siblings, const Run& run, const RunResult& result) {
  if (siblings.expired()) return;
  const std::lock_guard lock(mutex_);
  Standing& standing = standings_[siblings];
  standing.is_proven |= proves_case(result);
  if (standing.is_proven) return standing.owes_proof.clear();
  standing.owes_proof[key_among_siblings(run)] = owes_case_a_proof(result);
}

}  // namespace deoptcheck
