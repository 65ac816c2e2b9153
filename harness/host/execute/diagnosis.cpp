#include "harness/host/execute/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/execute/cure.h"
#include "harness/judge/judge.h"
#include "harness/model/trigger_spec.h"
#include "support/temp_chain.h"

namespace deoptcheck {

void Diagnostician::diagnose(const Run& run, const Dossier& failed, RunResult& result) {
  const Attempt* attempt = judged_attempt(failed);
  if (attempt == nullptr) return;
  if (!attempt->was_alone)
    result.repeated_alone = is_failure(
        run_again(run, failed.charge, {.more_options = std::vector<std::string>()}).verdict());

  const auto* observed = std::get_if<Observation>(&attempt->reply);
  const SeenOutcome* wrong =
      result.reason() == Reason::kWrongOutcome ? judged_outcome(failed) : nullptr;
  const std::optional<Position> position = judged_position(failed);
  if (!position || position->phase <= Phase::kWarmUp) return;

  const bool searches = is_worth_searching(run);
  if (searches && attempt->approach.calling == Calling::kRepeated && wrong != nullptr &&
      !wrong->deopts.empty())
    name_value(run, failed.charge, wrong->deopts.front(), result);
  const Tier tier = run.combination.tier;
  if (spec_of(run.combination.trigger).depends_on_timing && position->phase != Phase::kCompiled) {
    // A green run under another option would mean nothing.
    result.diagnosis.at_safepoint = wrong != nullptr && position->phase == Phase::kTriggered;
    if (!result.diagnosis.at_safepoint) return;
    result.message +=
        "\nthe frame was stopped at a safepoint: look at whether the interpreter re-executes the "
        "bytecode there";
  } else if (searches && tier != Tier::kInterpreter && tier != Tier::kBaseline &&
             result.repeated_alone.value_or(true)) {
    const bool is_about_locks =
        observed == nullptr ||
        (observed->wrong_value &&
         observed->wrong_value->name.find("monitor") != std::string::npos) ||
        (wrong != nullptr &&
         wrong->outcome[Channel::kException] == "java.lang.IllegalMonitorStateException");
    search_cure(
        {run.vm->install.family(),
         observed != nullptr ? observed->intrinsics : std::set<std::string>(), is_about_locks,
         [&](const std::vector<std::string>& options) {
           return run_again(run, failed.charge, {.more_options = options}).verdict();
         }},
        result);
  }
}

// An added branch changes the code less than a hook does, so it is tried first. The wrong value may
// lie in a frame that waited for the one that was named, so at last all sites are tried.
void Diagnostician::name_value(const Run& run, const Charge& charge, const Deopt& deopt,
                               RunResult& result) {
  if (!result.diagnosis.wrong_value.empty() || !run.vm->identity.can.shows_frames ||
      !result.other_call.empty()) {
    return;
  }
  const Scope near{deopt.method, deopt.bci};
  for (const auto& way : {std::pair{Trigger::kSpeculate, near},
                          {Trigger::kSweep, near},
                          {Trigger::kSweep, Scope()}}) {
    const Trigger trigger = way.first;
    Run other = run;
    other.combination.trigger = trigger;
    const Prospect prospect{run.combination.tier,
                            run.check->entry,
                            false,
                            run.check->tuning.sample_interval_micros > 0,
                            true,
                            false};
    if (!spec_of(trigger).applies(prospect)) continue;
    Charge changed = charge;
    changed.name.trigger = trigger;
    changed.has_two_debuggers = false;
    const RunResult found =
        run_again(other, std::move(changed),
                  {.more_options = std::vector<std::string>(),
                   .amend = [&](Approach& approach) { approach.focus = way.second; }});
    if (found.diagnosis.wrong_value.empty()) continue;
    result.diagnosis.wrong_value = found.diagnosis.wrong_value;
    result.message += '\n' + found.diagnosis.wrong_value;
    return;
  }
}

void Diagnostician::keep_logs(const Run& run, const Dossier& failed, RunResult& result) {
  const VmFamily& family = run.vm->install.family();
  // Another hang would cost another timeout.
  if (judged_attempt(failed) == nullptr || result.verdict() == Verdict::kTimeout ||
      run.combination.tier == Tier::kInterpreter) {
    return;
  }
  const TempDirectory directory("deoptcheck-");
  const fs::path log = directory.path() / "compilation.log";
  std::vector<std::string> options = family.logging_to(log);
  if (options.empty()) return;
  const std::string guilty = result.wrong_after ? result.wrong_after->compiled_method()
                                                : run.prepared->built.manifest.main_holder;
  std::ranges::move(family.replaying(guilty), std::back_inserter(options));
  const RunResult again =
      run_again(run, failed.charge, {.more_options = options, .amend = [&](Approach& approach) {
                                       approach.working_directory = directory.path();
                                     }});
  artifacts_.keep_copy(result, log.filename(), log);
  artifacts_.keep_copy(
      result, "replay.log",
      family.find_replay(directory.path(), again.wrong_after.value_or(Deopt()).compile_id));
}

RunResult Diagnostician::run_again(const Run& run, Charge charge, const Inquiry::Terms& terms) {
  charge.doubt = Doubt::kNone;
  charge.mechanism = {};
  return inquiry_.hold(run, std::move(charge), terms).result;
}

// It costs VM starts, so past the first few failures each check gets it once.
bool Diagnostician::is_worth_searching(const Run& run) {
  constexpr size_t kFirstFew = 4;
  const std::lock_guard lock(mutex_);
  return diagnosed_.emplace(run.vm, run.check).second || diagnosed_.size() <= kFirstFew;
}

}  // namespace deoptcheck
