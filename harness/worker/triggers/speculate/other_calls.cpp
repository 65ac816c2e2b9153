#include "harness/model/java_source.h"
#include "harness/worker/trial/own_objects.h"
#include "harness/worker/triggers/speculate/ways.h"
#include "harness/worker/vm/portrait.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

bool has_own_objects(const Value& value) {
  const bool is_object = value.type.starts_with('L') && value.type != kStringType;
  return is_object || std::ranges::any_of(value.elements, has_own_objects);
}

// As in Main.file(2). Without objects of the case's own, and unless it is huge, it is Java source.
std::string text_of(const OtherCall& call, const Trial& trial) {
  constexpr size_t kShownArgumentBytes = 2000;
  JNIEnv* env = current_env();
  const MethodInfo& method = *trial.index().find(call.method);
  std::vector<std::string> texts;
  for (const Value& value : call.arguments) {
    const LocalFrame frame(env);
    texts.push_back(
        abbreviate(has_own_objects(value)
                       ? Portraits().of(env, copy_in(env, value, value.type, trial.classes()).l)
                       : java_literal(value),
                   kShownArgumentBytes));
  }
  const std::string holder =
      method.is_static ? java_type('L' + method.class_name + ';') : texts.front();
  return fmt::format("{}.{}({})", holder, method.name,
                     fmt::join(texts.begin() + (method.is_static ? 0 : 1), texts.end(), ", "));
}

// Whether it trapped.
bool make_call(Speculator& speculator, const AnsweredCall& answered) {
  Trial& trial = speculator.trial();
  std::string text = text_of(answered.call, trial);
  trial.vm().take_evidence();
  SeenOutcome seen = trial.call(answered.call, Phase::kSpeculating, "in the call " + text);
  ++trial.observation().compared_calls;
  for (const OwnDeopt& trap : trial.take_traps(Forcing::kArguments)) {
    speculator.ledger().take(trap);
    seen.deopts.push_back(trap.deopt);
  }
  if (seen.outcome == answered.answer) return !seen.deopts.empty();
  trial.observation().divergence = {answered.call, std::move(text), answered.answer,
                                    std::move(seen)};
  throw TrialOver();
}

}  // namespace

void make_other_calls(Speculator& speculator, UntouchedBody& body,
                      const std::vector<AnsweredCall>& calls) {
  Trial& trial = speculator.trial();
  const int budget = trial.experiment().site_budget;
  const MethodInfo* compiled = nullptr;
  for (int traps = 0; const AnsweredCall& answered : calls) {
    const MethodInfo& method = *trial.index().find(answered.call.method);
    if (const bool is_late = speculator.is_out_of_time();
        is_late || (budget > 0 && traps >= budget)) {
      speculator.ledger().miss(method, is_late ? SiteMiss::kOutOfTime : SiteMiss::kOverBudget);
      continue;
    }
    if (compiled != &method) {
      body.forget_traps();
      const std::vector<Code>& codes = body.compiled().codes();
      const auto code = std::ranges::find(codes, &method, &Code::method);
      if (code == codes.end()) continue;
      body.compile(*code, method);
    }
    const bool has_trapped = make_call(speculator, answered);
    compiled = has_trapped ? nullptr : &method;
    traps += has_trapped ? 1 : 0;
  }
}

}  // namespace deoptcheck
