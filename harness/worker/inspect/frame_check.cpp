#include "harness/worker/inspect/frame_check.h"

#include "harness/worker/inspect/second_look.h"

namespace deoptcheck {

FrameCheck::FrameCheck(Trial& trial, std::set<Visit> visits)
    : trial_(trial), watch_(trial), visits_(std::move(visits)) {
  if (trial.vm().can().shows_frames && watch_.can_compare()) expected_ = interpret();
}

std::map<Visit, Reading> FrameCheck::interpret() {
  watch_.during(kAnySteps, [&] {
    watch_.read_after_each(visits_);
    trial_.call(trial_.is_slow() ? Phase::kWarmUp : Phase::kInterpreted);
  });
  return std::move(watch_.readings());
}

Testimony FrameCheck::fire_and_read(const Visit& visit) {
  Testimony testimony;
  watch_.during(kAnySteps, [&] {
    trial_.driver().set_sequel([&] {
      watch_.note_armed_visits(visit.second);
      watch_.read_after(visit);
    });
    testimony = trial_.fire(visit.first, visit.second);
  });
  return testimony;
}

std::optional<WrongValue> FrameCheck::difference(const Visit& visit, const Reading& actual) {
  return first_difference(expected_[visit], actual, unsteady_);
}

Testimony FrameCheck::fire(CompiledBody& body, const Visit& visit) {
  if (!expected_.contains(visit)) return trial_.fire(visit.first, visit.second);
  Testimony testimony;
  try {
    testimony = fire_and_read(visit);
  } catch (const TrialOver&) {
    // The value explains the outcome. What the interpreter does meanwhile is not the run's failure.
    std::vector<SeenOutcome> wrong = trial_.observation().outcomes;
    try {
      if (!wrong.empty()) confirm(body, visit, false, {});
    } catch (const TrialOver&) {
      trial_.observation().outcomes = std::move(wrong);
    }
    throw;
  }
  // Long after a trap, a wrong value need not be the one that was rebuilt.
  if (trial_.experiment().focus && testimony.proven.empty()) return testimony;
  std::vector<Deopt> deopts;
  for (const OwnDeopt& own : testimony.proven.empty() ? testimony.before_start : testimony.proven)
    deopts.push_back(own.deopt);
  if (confirm(body, visit, true, std::move(deopts))) throw TrialOver();
  return testimony;
}

bool FrameCheck::confirm(CompiledBody& body, const Visit& visit, bool may_fire_again,
                         std::vector<Deopt> deopts) {
  const Reading actual = std::move(watch_.readings()[visit]);
  if (!difference(visit, actual)) return false;
  const Position position = trial_.position();
  SecondLook look{[&] {
                    for (const auto& [other, reading] : interpret()) {
                      // The call takes another way each time, so that visit tells nothing.
                      if (reading.steps != expected_[other].steps) expected_[other] = {};
                      add_differences(expected_[other], reading, unsteady_);
                    }
                  },
                  [&] { return difference(visit, actual).has_value(); }};
  if (may_fire_again) {
    look.differs_again = [&] {
      fire_and_read(visit);
      return difference(visit, watch_.readings()[visit]).has_value();
    };
  }
  const bool is_wrong = look.confirms(body);
  report_unsteady(unsteady_, trial_);
  if (!is_wrong) return false;
  WrongValue& value = trial_.observation().wrong_value.emplace(difference(visit, actual).value());
  value.position = position;
  value.deopts = std::move(deopts);
  return true;
}

}  // namespace deoptcheck
