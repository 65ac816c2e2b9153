#include "harness/worker/triggers/speculate/untouched_body.h"

#include "harness/worker/triggers/triggers.h"

namespace deoptcheck {

UntouchedBody::UntouchedBody(Speculator& speculator) : trial_(speculator.trial()) {
  load();
  for (const OwnDeopt& trap : compiled_->early_traps()) {
    if (trap.deopt.reason == kConstraint) continue;
    trial_.record(trap.deopt);
    speculator.ledger().take(trap);
  }
  for (const Code& code : compiled_->codes()) {
    if (code.report) speculator.ledger().plant(*code.report, Variant::kRepeatable);
  }
}

void UntouchedBody::load() {
  profiles_.clear();
  compiled_.reset();
  survey_ = load_and_survey(trial_);
  compiled_.emplace(trial_, survey_);
  compilations_ = 0;
  for (const MethodInfo* method : compiled_->methods()) {
    if (auto profile = trial_.vm().profile_of(*compiled_->find(*method), *method))
      profiles_[method] = std::move(profile);
  }
}

Profile* UntouchedBody::profile_of(const MethodInfo& method) const {
  const auto known = profiles_.find(&method);
  return known != profiles_.end() ? known->second.get() : nullptr;
}

void UntouchedBody::forget_traps() {
  // HotSpot also counts a method's traps, and plants no more of a kind after 100.
  constexpr int kCompilationsOfALoad = 80;
  if (compilations_ >= kCompilationsOfALoad) load();
  for (const auto& [method, profile] : profiles_) profile->restore();
}

std::shared_ptr<const CompileReport> UntouchedBody::compile(const Code& code,
                                                            const MethodInfo& target) {
  if (compiled_->find(*code.method) == nullptr) return nullptr;
  ++compilations_;
  return compiled_->compile_alone(code, target);
}

}  // namespace deoptcheck
