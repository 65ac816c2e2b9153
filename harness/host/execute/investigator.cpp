#include "harness/host/execute/investigator.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/execute/requests.h"

namespace deoptcheck {

void Investigator::investigate(const Run& run, const Reference& reference, const Attempt& failed,
                               bool was_alone, RunResult& result) {
  const std::optional<Position>& wrong_call = failed.judgement.wrong_call;
  if (wrong_call && references_.disagrees_with_itself(run, reference, wrong_call->call)) {
    result = RunResult(run.name(), Verdict::kError);
    result.message = nondeterministic(run);
    return;
  }
  if (wrong_call && wrong_call->phase != Phase::kInterpreted && run.prepared->source.is_program &&
      run.check->entry.catches_out_of_memory) {
    result = RunResult(run.name(), Verdict::kError);
    result.message = fmt::format(
        "{}: the program is nondeterministic: it catches OutOfMemoryError, and compiled "
        "code may free what the interpreter keeps",
        run.prepared->source.path.string());
    return;
  }
  if (!session_.settings().diagnoses) return;
  if (!was_alone) {
    const std::unique_ptr<Worker> alone = session_.new_worker(launch_for(run, session_));
    result.repeated_alone =
        is_failure(attempt(session_.settings(), run, reference, *alone).judgement.verdict);
  }

  const Combination& combination = run.combination;
  const bool is_optimized =
      combination.tier != Tier::kInterpreter && combination.tier != Tier::kBaseline;
  const std::optional<Position>& position = wrong_call ? wrong_call : failed.reply.position;
  const bool is_about_state = position && position->phase > Phase::kWarmUp;
  const bool came_before_toggles = position && position->phase == Phase::kCompiled;
  if (combination.trigger == Trigger::kAsync && !came_before_toggles) {
    // The failure depends on timing, so a green run under another option would mean nothing.
    if (wrong_call && wrong_call->phase == Phase::kTriggered) {
      result.message +=
          fmt::format("{}: look at whether the interpreter re-executes the bytecode there",
                      kStoppedAtSafepoint);
    }
  } else if (is_optimized && is_about_state && result.repeated_alone.value_or(true) &&
             run.vm->identity.family == "hotspot") {
    const bool is_about_locks = !wrong_call || result.actual.find("Monitor") != std::string::npos;
    result.message += suspect_optimization(run, reference, is_about_locks);
  }
}

std::string Investigator::suspect_optimization(const Run& run, const Reference& reference,
                                               bool is_about_locks) {
  {
    const std::lock_guard lock(mutex_);
    // It costs VM starts, so past the first few failures each check gets it once.
    constexpr size_t kFirstFew = 4;
    const bool is_new = diagnosed_.emplace(run.vm, run.check).second;
    if (!is_new && diagnosed_.size() > kFirstFew) return "";
  }
  const std::span<const Suspect> all = run.vm->install.family().suspects();
  std::vector suspects(all.begin(), all.end());
  if (is_about_locks) std::ranges::stable_partition(suspects, &Suspect::is_about_locks);
  for (const Suspect& suspect : suspects) {
    Launch launch = launch_for(run, session_);
    launch.options.insert(launch.options.end(),
                          {"-XX:+IgnoreUnrecognizedVMOptions", suspect.option});
    const Verdict verdict =
        attempt(session_.settings(), run, reference, *session_.new_worker(launch))
            .judgement.verdict;
    if (verdict == Verdict::kPass) {
      return fmt::format("{}{}: look at {}", kPassesWithOption, suspect.option, suspect.mechanism);
    }
    // Each further try could cost another timeout.
    if (verdict == Verdict::kTimeout) break;
  }
  return "";
}

}  // namespace deoptcheck
