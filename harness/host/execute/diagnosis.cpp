#include "harness/host/execute/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/judge.h"
#include "harness/model/trigger_spec.h"

namespace deoptcheck {

void Diagnostician::diagnose(const Run& run, const Dossier& failed, RunResult& result) {
  const Attempt* attempt = judged_attempt(failed);
  if (attempt == nullptr) return;
  if (!attempt->was_alone) result.repeated_alone = is_failure(run_again(run, failed.charge, {}));

  const auto* observed = std::get_if<Observation>(&attempt->reply);
  const SeenOutcome* wrong = nullptr;
  if (result.reason() == Reason::kWrongOutcome) {
    wrong = observed->divergence ? &observed->divergence->seen : &observed->outcomes.front();
  }
  std::optional<Position> position =
      observed == nullptr ? std::get<Death>(attempt->reply).position : std::nullopt;
  if (wrong != nullptr) position = wrong->position;
  if (!position || position->phase <= Phase::kWarmUp) return;

  const Tier tier = run.combination.tier;
  if (spec_of(run.combination.trigger).depends_on_timing && position->phase != Phase::kCompiled) {
    // A green run under another option would mean nothing.
    result.diagnosis.at_safepoint = wrong != nullptr && position->phase == Phase::kTriggered;
    if (!result.diagnosis.at_safepoint) return;
    result.message +=
        "\nthe frame was stopped at a safepoint: look at whether the interpreter re-executes the "
        "bytecode there";
  } else if (tier != Tier::kInterpreter && tier != Tier::kBaseline &&
             result.repeated_alone.value_or(true)) {
    const bool is_about_locks = wrong == nullptr || wrong->outcome[Channel::kException] ==
                                                        "java.lang.IllegalMonitorStateException";
    suspect_optimization(run, failed.charge, is_about_locks, result);
  }
}

Verdict Diagnostician::run_again(const Run& run, Charge charge, std::vector<std::string> options) {
  charge.doubt = Doubt::kNone;
  charge.mechanism = {};
  return inquiry_.hold(run, std::move(charge), {.more_options = std::move(options)})
      .result.verdict();
}

void Diagnostician::suspect_optimization(const Run& run, const Charge& charge, bool is_about_locks,
                                         RunResult& result) {
  {
    const std::lock_guard lock(mutex_);
    // It costs VM starts, so past the first few failures each check gets it once.
    constexpr size_t kFirstFew = 4;
    const bool is_new = diagnosed_.emplace(run.vm, run.check).second;
    if (!is_new && diagnosed_.size() > kFirstFew) return;
  }
  const VmFamily& family = run.vm->install.family();
  std::vector suspects(family.suspects().begin(), family.suspects().end());
  if (is_about_locks) {
    std::stable_partition(suspects.begin(), suspects.end(),
                          [](const Suspect& suspect) { return suspect.is_about_locks; });
  }
  for (const Suspect& suspect : suspects) {
    const Verdict verdict = run_again(run, charge, {family.lenient_option(), suspect.option});
    if (verdict == Verdict::kPass) {
      result.diagnosis.cured_by = suspect.option;
      result.message +=
          fmt::format("\nit passes with {}: look at {}", suspect.option, suspect.mechanism);
      return;
    }
    // Each further try could cost another timeout.
    if (verdict == Verdict::kTimeout) return;
  }
}

}  // namespace deoptcheck
