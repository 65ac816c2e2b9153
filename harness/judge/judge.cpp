#include "harness/judge/judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "harness/judge/controls.h"
#include "harness/judge/evidence.h"
#include "harness/judge/outcome_text.h"
#include "harness/judge/reference.h"
#include "harness/judge/ruling.h"
#include "support/hash.h"

namespace deoptcheck {
namespace {

// Each further attempt follows a control that found more to leave out.
constexpr size_t kMostAttempts = 8;
// How many times the reference's call a sound run may take: it makes many, or has hooks.
constexpr double kCostOfARun = 30;
constexpr double kCostOfARunAsItIs = 3;

const SeenOutcome* misfit(const Observation& observed, const Answers& answers) {
  const auto found = std::ranges::find_if(observed.outcomes, [&](const SeenOutcome& seen) {
    return !fits(answers, seen.occasion, seen.outcome);
  });
  return found != observed.outcomes.end() ? &*found : nullptr;
}

void leave_out_statics_of(const Answers& known, Answers& answers) {
  for (const auto& [known_occasion, source] : known) {
    const auto statics = source.unstable.find(Channel::kStatics);
    if (statics == source.unstable.end()) continue;
    for (auto& [occasion, answer] : answers) {
      answer.unstable[Channel::kStatics].names.insert(statics->second.names.begin(),
                                                      statics->second.names.end());
    }
  }
}

MethodCounts count_methods(std::set<std::string> compiled, const std::vector<Deopt>& deopts) {
  std::set<std::string> proven;
  for (const Deopt& deopt : deopts) {
    if (deopt.is_caller) continue;
    proven.insert(deopt.method);
    if (compiled.contains(deopt.inlined_into)) proven.insert(deopt.inlined_into);
  }
  compiled.insert(proven.begin(), proven.end());
  return {std::ssize(compiled), std::ssize(proven)};
}

class Hearing {
 public:
  explicit Hearing(const Dossier& dossier) : dossier_(dossier), charge_(dossier.charge) {
    attempt_ = judged_attempt(dossier);
    if (attempt_ != nullptr && attempt_ != &dossier.attempts.back())
      without_gc_ = &dossier.attempts.back();
  }

  Step decide() {
    if (attempt_ == nullptr) return step_for(brief(charge_, dossier_.rehearsals));
    answers_ = &attempt_->approach.answers;
    if (const auto* death = std::get_if<Death>(&attempt_->reply)) return of_death(*death);
    observed_ = &std::get<Observation>(attempt_->reply);
    if (observed_->divergence) return of_divergence(*observed_->divergence);
    const SeenOutcome* wrong = misfit(*observed_, *answers_);
    if (wrong != nullptr) return of_difference(*wrong);
    if (observed_->wrong_effect) return of_effect(*observed_->wrong_effect);
    return observed_->wrong_value ? of_value(*observed_->wrong_value) : of_evidence();
  }

 private:
  Step step_for(Briefing briefing) const {
    if (auto* rehearsal = std::get_if<Rehearsal>(&briefing)) return *rehearsal;
    if (auto* approach = std::get_if<Approach>(&briefing)) {
      approach->asks_only_for_monitors =
          charge_.has_two_debuggers && approach->calling == Calling::kRepeated &&
          (attempt_ == nullptr || attempt_->approach.asks_only_for_monitors);
      return std::move(*approach);
    }
    const Refusal& refusal = std::get<Refusal>(briefing);
    RunResult result = rule(refusal.reason, refusal.message);
    if (const Death* death = judged_death(dossier_);
        death != nullptr && refusal.reason == Reason::kCrashed)
      note(*death, result);
    return result;
  }

  Step of_death(const Death& death) const {
    const double cost =
        attempt_->approach.calling == Calling::kAsItIs ? kCostOfARunAsItIs : kCostOfARun;
    const double reference_seconds = attempt_->approach.reference_seconds;
    if (death.cause == Death::Cause::kOverTime &&
        cost * reference_seconds > charge_.timeout_seconds) {
      return rule(
          Reason::kTooSlow,
          fmt::format("{}, but one call takes the interpreter {:.1f} s: give a longer --timeout",
                      death.message, reference_seconds));
    }
    RunResult result = rule(reason_for(death.cause), death.message);
    note(death, result);
    return result;
  }

  static Reason reason_for(Death::Cause cause) {
    switch (cause) {
      case Death::Cause::kCrashed:
        return Reason::kCrashed;
      case Death::Cause::kExited:
        return Reason::kExited;
      case Death::Cause::kHung:
      case Death::Cause::kOverTime:
        return Reason::kHung;
      case Death::Cause::kKilled:
        return Reason::kKilled;
    }
    return Reason::kCrashed;
  }

  static void note(const Death& death, RunResult& result) {
    result.diagnosis.symptom = death.symptom;
    if (death.position) result.place = describe(*death.position);
  }

  Step of_difference(const SeenOutcome& wrong) {
    if (auto control = next_control(dossier_, *attempt_, wrong)) return *control;
    const Calling calling = attempt_->approach.calling;
    Briefing briefing = brief(charge_, dossier_.rehearsals, calling);
    if (const auto* informed = std::get_if<Approach>(&briefing)) {
      informed_answers_ = informed->answers;
      leave_out_statics_of(*std::exchange(answers_, &informed_answers_), informed_answers_);
      return fits(*answers_, wrong.occasion, wrong.outcome) ? judge_the_rest()
                                                            : unless_java_allows(wrong);
    }
    if (auto fault = tracing_fault(charge_, *observed_)) return rule(fault->reason, fault->message);
    return step_for(std::move(briefing));
  }

  // The answer came from the run's own VM, so fresh ones must give it too.
  Step of_divergence(const Divergence& divergence) {
    const std::variant<Rehearsal, bool> check = confirm_answer(dossier_, *attempt_, divergence);
    if (const auto* control = std::get_if<Rehearsal>(&check)) return *control;
    if (!std::get<bool>(check)) {
      if (dossier_.attempts.size() >= kMostAttempts) return ever_different();
      Approach again = attempt_->approach;
      again.unsteady_methods.push_back(divergence.call.method);
      return again;
    }
    RunResult result =
        blame(divergence.seen, contrast({{divergence.interpreted}, {}}, divergence.seen, false));
    result.message += " in the call " + divergence.text;
    result.other_call = divergence.text;
    return result;
  }

  RunResult of_effect(const WrongEffect& effect) const {
    return blame(effect.seen,
                 contrast({{effect.interpreted}, {}}, effect.seen, charge_.is_program));
  }

  RunResult of_value(const WrongValue& value) const {
    RunResult result = rule(Reason::kWrongFrame, describe(value));
    result.diagnosis.wrong_value = result.message;
    result.diagnosis.symptom = "wrong value in a frame";
    place_after(value.position, value.deopts, result);
    return result;
  }

  // A frame that left compiled code by itself, before any trigger, need not be the cause.
  static void place_after(const Position& position, const std::vector<Deopt>& deopts,
                          RunResult& result) {
    result.place = describe(position);
    if (deopts.empty()) return;
    if (position.phase == Phase::kCompiled) {
      const auto rebuilt =
          std::ranges::find_if(deopts, [](const Deopt& one) { return one.removed != Removed(); });
      if (rebuilt != deopts.end())
        result.place += "; that call also deoptimized " + describe(*rebuilt);
      return;
    }
    result.wrong_after = deopts.front();
    const std::string how = position.phase == Phase::kDebugging ? result.place + '\n' : "";
    result.place = how + "after deoptimizing " + describe(deopts.front());
  }

  // The difference is no longer one.
  Step judge_the_rest() const {
    if (auto fault = tracing_fault(charge_, *observed_)) return rule(fault->reason, fault->message);
    if (attempt_->approach.calling != Calling::kRepeated) return of_evidence();
    // A run of many calls stopped at that one.
    if (dossier_.attempts.size() >= kMostAttempts) return ever_different();
    Briefing briefing = brief(charge_, dossier_.rehearsals);
    if (auto* again = std::get_if<Approach>(&briefing);
        again != nullptr && again->calling == Calling::kRepeated) {
      leave_out_statics_of(*answers_, again->answers);
      again->unsteady_methods = attempt_->approach.unsteady_methods;
    }
    return step_for(std::move(briefing));
  }

  // Static fields are left out by name. Any other difference leaves nothing to judge by.
  Step excuse(const SeenOutcome& wrong, Reason reason, const char* why) {
    std::string message = why + contrast_for(wrong).message;
    Answers excused;
    if (const Answer* answer = answer_for(*answers_, wrong.occasion)) {
      Outcome but_for_statics = wrong.outcome;
      but_for_statics[Channel::kStatics] = answer->outcomes.front()[Channel::kStatics];
      widen(excused[wrong.occasion].unstable, but_for_statics, wrong.outcome);
    }
    Answers wider = *answers_;
    leave_out_statics_of(excused, wider);
    if (!fits(wider, wrong.occasion, wrong.outcome)) return rule(reason, std::move(message));
    informed_answers_ = std::move(wider);
    return judge_the_rest();
  }

  RunResult ever_different() const {
    return rule(Reason::kUnstable,
                charge_.name.check + " is nondeterministic: each run differs in another place");
  }

  // What Java leaves open excuses a difference only where the run has met it.
  Step unless_java_allows(const SeenOutcome& wrong) {
    if (charge_.doubt == Doubt::kNone) return blame(wrong);
    const Calling calling = rehearsed_as(attempt_->approach.calling);
    if (const Consensus sound = consensus_of(dossier_.rehearsals, calling); sound.controls == 0) {
      return rule(
          Reason::kUnstable,
          fmt::format("{} is nondeterministic: it fails when the interpreter runs it again{}{}",
                      charge_.name.check, sound.last_loss.empty() ? "" : ": ", sound.last_loss));
    }
    if (is_out_of_controls(dossier_, calling)) return ever_different();
    for (const auto& rehearsed : dossier_.rehearsals) {
      const auto* sound = std::get_if<Observation>(&rehearsed->reply);
      if (sound == nullptr || rehearsed->asked.ignores_gc_calls) continue;
      // With no compiled code there is nothing that could have freed more.
      if (sound->filled_heap && has_run_compiled(wrong) && !charge_.mechanism.full_heap) {
        return excuse(
            wrong, Reason::kHeapFull,
            "the case fills the heap, and compiled code may free what the interpreter keeps: ");
      }
      if (gave_up_alike(*rehearsed, *sound, wrong)) {
        return rule(Reason::kUnstable,
                    "the case depends on how long it takes: " + contrast_for(wrong).message);
      }
    }
    const bool may_have_seen_death = charge_.watches_object_death && observed_->collected_garbage;
    return may_have_seen_death && has_run_compiled(wrong) ? unless_an_object_died(wrong)
                                                          : blame(wrong);
  }

  static bool has_run_compiled(const SeenOutcome& wrong) {
    return wrong.position.phase > Phase::kInterpreted;
  }

  // The control with the leaping clock ended as the run did, and as the reference did not.
  bool gave_up_alike(const Rehearsed& rehearsed, const Observation& sound,
                     const SeenOutcome& wrong) const {
    const std::optional<Disturbance>& disturbance = rehearsed.asked.disturbance;
    if (!disturbance || !disturbance->skews_clock || sound.outcomes.empty()) return false;
    const Answers plain = consensus_of(dossier_.rehearsals, rehearsed.asked.calling).answers;
    const SeenOutcome& skewed = sound.outcomes.front();
    return !fits(plain, skewed.occasion, skewed.outcome) &&
           skewed.outcome[Channel::kException] == wrong.outcome[Channel::kException] &&
           skewed.outcome[Channel::kExitStatus] == wrong.outcome[Channel::kExitStatus];
  }

  // A difference that stays when nothing is collected has another cause.
  Step unless_an_object_died(const SeenOutcome& wrong) {
    const Approach& approach = attempt_->approach;
    const Calling calling = rehearsed_as(approach.calling);
    const auto rehearsed = std::ranges::find_if(dossier_.rehearsals, [&](const auto& one) {
      return one->asked.ignores_gc_calls && one->asked.calling == calling;
    });
    if (rehearsed == dossier_.rehearsals.end()) {
      return Rehearsal{.calling = calling,
                       .disturbance = Disturbance(),
                       .ignores_gc_calls = true,
                       .limit_seconds = patience_for(approach.reference_seconds)};
    }
    const auto* sound = std::get_if<Observation>(&(*rehearsed)->reply);
    if (sound != nullptr && !sound->outcomes.empty() && without_gc_ == nullptr) {
      Approach again = approach;
      again.answers = *answers_;
      for (const SeenOutcome& seen : sound->outcomes)
        again.answers[seen.occasion].outcomes.push_back(seen.outcome);
      again.needs_fresh_vm = again.ignores_gc_calls = true;
      return again;
    }
    if (without_gc_ != nullptr) {
      const auto* again = std::get_if<Observation>(&without_gc_->reply);
      const bool stays =
          again == nullptr ||
          (!again->collected_garbage && misfit(*again, without_gc_->approach.answers) != nullptr);
      if (stays) return blame(wrong);
    }
    return excuse(wrong, Reason::kObjectDeath,
                  "the case depends on when an object dies, which a compiler may change: ");
  }

  Contrast contrast_for(const SeenOutcome& wrong) const {
    const Answer* answer = answer_for(*answers_, wrong.occasion);
    return contrast(answer != nullptr ? *answer : Answer(), wrong, charge_.is_program);
  }

  RunResult blame(const SeenOutcome& wrong) const { return blame(wrong, contrast_for(wrong)); }

  RunResult blame(const SeenOutcome& wrong, Contrast difference) const {
    // The harness caught the call, but the VM would have ended in the middle of the run.
    const bool has_exited = !charge_.is_program && difference.channel <= Channel::kExitStatus &&
                            !wrong.outcome[Channel::kExitStatus].empty();
    RunResult result =
        rule(has_exited ? Reason::kExited : Reason::kWrongOutcome, std::move(difference.message));
    result.expected = std::move(difference.expected);
    result.actual = std::move(difference.actual);
    result.diagnosis.symptom = std::move(difference.symptom);
    if (wrong.occasion.arguments > 0) {
      result.message += fmt::format(" with the arguments of warm-up {}", wrong.occasion.arguments);
    }
    place_after(wrong.position, wrong.deopts, result);
    if (result.wrong_after) result.message += " after deoptimization";
    if (observed_->wrong_value) {
      result.diagnosis.wrong_value = describe(*observed_->wrong_value);
      result.message += '\n' + result.diagnosis.wrong_value;
    }
    return result;
  }

  Step of_evidence() const {
    const Approach& approach = attempt_->approach;
    if (approach.asks_only_for_monitors && !observed_->obstacle) {
      Approach with_all = approach;
      with_all.asks_only_for_monitors = false;
      return with_all;
    }
    Finding finding = weigh_evidence(charge_, approach.calling, *observed_);
    if (finding.reason == Reason::kTooSlowToSweep && charge_.is_program) {
      Briefing briefing = brief(charge_, dossier_.rehearsals, Calling::kOnePass);
      if (auto* once = std::get_if<Approach>(&briefing))
        once->why_one_pass = "it is too slow to sweep call by call";
      return step_for(std::move(briefing));
    }
    // A compiler speculates in the JDK's own methods only if no earlier case has taught it better.
    const bool lacks_speculation =
        finding.reason == Reason::kNoTrap || finding.reason == Reason::kNoMechanism;
    if (lacks_speculation && !finding.is_miss && !attempt_->was_alone) {
      Approach alone = approach;
      alone.needs_fresh_vm = true;
      return alone;
    }
    if (finding.is_miss && !dossier_.case_is_proven) return CaseProof();
    const bool is_excused = finding.is_miss && *dossier_.case_is_proven;
    if (finding.is_miss && !is_excused)
      finding.message += ", and no other run of the case has a proof";
    if (!finding.reason && finding.message.empty() && !approach.why_one_pass.empty()) {
      finding.message = "the program ran in one pass: " + approach.why_one_pass;
    }
    RunResult result = rule(finding.reason, std::move(finding.message), is_excused);
    if (observed_->compared_calls > 0) result.actual = result.expected;
    return result;
  }

  RunResult rule(std::optional<Reason> reason, std::string message, bool is_excused = false) const {
    const Verdict verdict = !reason      ? Verdict::kPass
                            : is_excused ? Verdict::kSkipped
                                         : verdict_for(*reason);
    RunResult result(charge_.name, verdict, reason);
    result.message =
        verdict == Verdict::kError ? charge_.path + ": " + message : std::move(message);
    if (is_red(verdict)) result.diagnosis.symptom = name_of(*reason);
    if (attempt_ == nullptr) return result;

    result.one_pass = attempt_->approach.calling == Calling::kOnePass;
    result.left_out = left_out_of(*answers_);
    const std::vector<std::string>& unsteady = attempt_->approach.unsteady_methods;
    for (const std::string& method : unsteady)
      result.left_out.push_back("calls of " + method + " with other arguments");
    if (unsteady.size() >= kMostUnsteadyMethods)
      result.left_out.emplace_back("all calls with other arguments");
    if (const Answer* answer = answer_for(*answers_, {0, true})) {
      const Outcome steady = without(answer->unstable, answer->outcomes.front());
      result.expected = outcome_json(steady, charge_.is_program);
      if (verdict == Verdict::kPass) {
        Hash digest;
        for (const std::string& text : steady.texts) digest.add(Hash().add(text).hex());
        result.outcome_digest = digest.hex();
      }
    }
    if (observed_ == nullptr) return result;
    for (const std::string& name : observed_->unsteady_values)
      result.left_out.push_back("in frames: " + name);
    result.deopts = observed_->deopts;
    // A VM that cannot deoptimize the known method may only have marked these frames.
    if (observed_->control == Control::kNoEvidence) {
      std::erase_if(result.deopts,
                    [](const Deopt& deopt) { return deopt.evidence == kEvidenceOfRecheck; });
    }
    result.coverage = observed_->coverage;
    result.methods = count_methods(observed_->compiled_methods, result.deopts);
    result.traps = observed_->traps;
    result.profile_trouble = observed_->profile_trouble;
    for (const TracingModes& modes : observed_->modes) {
      if (!result.tracing || *result.tracing == charge_.modes) result.tracing = modes;
    }
    return result;
  }

  const Dossier& dossier_;
  const Charge& charge_;
  const Attempt* attempt_ = nullptr;
  const Attempt* without_gc_ = nullptr;
  const Observation* observed_ = nullptr;
  const Answers* answers_ = nullptr;
  Answers informed_answers_;
};

}  // namespace

Step judge(const Dossier& dossier) { return Hearing(dossier).decide(); }

const Attempt* judged_attempt(const Dossier& dossier) {
  const Attempt* judged = nullptr;
  for (const Attempt& attempt : dossier.attempts) {
    if (!attempt.approach.ignores_gc_calls) judged = &attempt;
  }
  return judged;
}

const Death* judged_death(const Dossier& dossier) {
  if (const Attempt* attempt = judged_attempt(dossier)) return std::get_if<Death>(&attempt->reply);
  for (const auto& rehearsed : dossier.rehearsals) {
    const auto* death = std::get_if<Death>(&rehearsed->reply);
    if (death != nullptr && !rehearsed->asked.disturbance) return death;
  }
  return nullptr;
}

const SeenOutcome* judged_outcome(const Dossier& dossier) {
  const Attempt* attempt = judged_attempt(dossier);
  const auto* observed = attempt != nullptr ? std::get_if<Observation>(&attempt->reply) : nullptr;
  if (observed == nullptr) return nullptr;
  if (observed->wrong_effect) return &observed->wrong_effect->seen;
  return observed->divergence ? &observed->divergence->seen
                              : misfit(*observed, attempt->approach.answers);
}

std::optional<Position> judged_position(const Dossier& dossier) {
  if (const SeenOutcome* wrong = judged_outcome(dossier)) return wrong->position;
  const Attempt* attempt = judged_attempt(dossier);
  const auto* observed = attempt != nullptr ? std::get_if<Observation>(&attempt->reply) : nullptr;
  if (observed != nullptr && observed->wrong_value) return observed->wrong_value->position;
  const Death* death = judged_death(dossier);
  return death != nullptr ? death->position : std::nullopt;
}

bool owes_case_a_proof(const RunResult& result) { return result.verdict() != Verdict::kSkipped; }

bool proves_case(const RunResult& result) {
  return result.tier && can_prove_case(*result.tier) && result.verdict() != Verdict::kUnproven &&
         !result.deopts.empty();
}

}  // namespace deoptcheck
