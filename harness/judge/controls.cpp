#include "harness/judge/controls.h"

#include <algorithm>

#include "harness/judge/reference.h"

namespace deoptcheck {
namespace {

constexpr int64_t kCallsOfAControl = 30;
constexpr int kMostControls = 60;
constexpr int kMostLostControls = 4;
// So many in a row must show nothing new: one of each disturbance, or enough to make it unlikely
// that a coin has fallen the same way each time.
constexpr int kQuietControls = 2;
constexpr int kQuietControlsAgainstChance = 8;
constexpr double kSecondsAgainstChance = 5;
constexpr int kMostSlowControls = 4;
constexpr double kDeeperStack = 4;
constexpr double kShallowerStack = 0.5;

// One that came after it, since the date may have changed, and that had its salt.
bool has_control_like(const Dossier& dossier, const Attempt& attempt) {
  const Calling calling = rehearsed_as(attempt.approach.calling);
  const std::optional<int64_t>& salt = std::get<Observation>(attempt.reply).salt;
  const auto since = dossier.rehearsals.begin() + static_cast<ptrdiff_t>(attempt.rehearsals_before);
  return std::any_of(since, dossier.rehearsals.end(), [&](const auto& one) {
    const Rehearsal& asked = one->asked;
    return asked.calling == calling && asked.disturbance && asked.disturbance->salt == salt &&
           !asked.disturbance->skews_clock;
  });
}

bool has_had_enough(const Dossier& dossier, const Attempt& attempt, const Consensus& consensus) {
  const Charge& charge = dossier.charge;
  if (charge.doubt == Doubt::kLeast) return consensus.controls > 0;
  if (consensus.control_seconds > kSecondsAgainstChance) {
    const bool is_slow =
        attempt.approach.reference_seconds * kQuietControls > kSecondsAgainstChance;
    if (is_slow &&
        (consensus.quiet_controls >= kQuietControls || consensus.controls >= kMostSlowControls)) {
      return true;
    }
  }
  if (!has_control_like(dossier, attempt)) return false;

  const bool has_chance =
      charge.leaves_room_for_chance || consensus.quiet_controls < consensus.controls;
  const bool has_time = consensus.control_seconds < kSecondsAgainstChance;
  return consensus.quiet_controls >=
         (has_chance && has_time ? kQuietControlsAgainstChance : kQuietControls);
}

}  // namespace

int controls_asked(const Rehearsals& rehearsals, Calling calling) {
  return static_cast<int>(std::ranges::count_if(rehearsals, [&](const auto& one) {
    return one->asked.calling == calling && one->asked.disturbance && !one->asked.ignores_gc_calls;
  }));
}

bool is_out_of_controls(const Dossier& dossier, Calling calling) {
  const auto first = dossier.rehearsals.begin() +
                     static_cast<ptrdiff_t>(dossier.attempts.front().rehearsals_before);
  return controls_asked({first, dossier.rehearsals.end()}, calling) >= kMostControls;
}

double patience_for(double reference_seconds) { return std::max(5.0, 10 * reference_seconds); }

Rehearsal plan_control(const Rehearsals& rehearsals, Calling calling, double reference_seconds) {
  const int number = controls_asked(rehearsals, calling) + 1;
  const bool fills_heap = std::ranges::any_of(rehearsals, [](const auto& one) {
    const auto* sound = std::get_if<Observation>(&one->reply);
    return sound != nullptr && sound->filled_heap;
  });
  return {.calling = calling,
          .disturbance = Disturbance{.number = number,
                                     .skews_clock = number == 1 || number == 3,
                                     .stack_factor = number == 2 ? kDeeperStack : 1,
                                     .has_less_heap = number == 2 && fills_heap},
          .limit_seconds = patience_for(reference_seconds)};
}

std::optional<Rehearsal> next_control(const Dossier& dossier, const Attempt& attempt,
                                      const SeenOutcome& wrong) {
  if (dossier.charge.doubt == Doubt::kNone) return std::nullopt;
  const Calling calling = rehearsed_as(attempt.approach.calling);
  const Consensus consensus = consensus_of(dossier.rehearsals, calling);
  const int asked = controls_asked(dossier.rehearsals, calling);
  if (is_out_of_controls(dossier, calling) || asked - consensus.controls >= kMostLostControls)
    return std::nullopt;

  const bool lacks_shallow_stack =
      wrong.outcome[Channel::kException] == "java.lang.StackOverflowError" &&
      std::ranges::none_of(dossier.rehearsals, [&](const auto& one) {
        const Rehearsal& other = one->asked;
        return other.calling == calling && other.disturbance && other.disturbance->stack_factor < 1;
      });
  const bool has_enough = has_had_enough(dossier, attempt, consensus);
  if (has_enough && !lacks_shallow_stack) return std::nullopt;

  Rehearsal control = plan_control(dossier.rehearsals, calling, attempt.approach.reference_seconds);
  // Something rare may need as many calls as the run had made, and more.
  control.later_calls = std::max(kCallsOfAControl, 4 * wrong.position.call);
  if (!has_control_like(dossier, attempt))
    control.disturbance->salt = std::get<Observation>(attempt.reply).salt;
  if (has_enough) control.disturbance->stack_factor = kShallowerStack;
  return control;
}

std::variant<Rehearsal, bool> confirm_answer(const Dossier& dossier, const Attempt& attempt,
                                             const Divergence& divergence) {
  const Charge& charge = dossier.charge;
  int controls = 0;
  for (const auto& one : dossier.rehearsals) {
    if (one->asked.other_call != divergence.call) continue;
    const auto* sound = std::get_if<Observation>(&one->reply);
    if (sound == nullptr || sound->obstacle || sound->outcomes.empty() || sound->filled_heap ||
        sound->outcomes.front().outcome != divergence.interpreted) {
      return false;
    }
    ++controls;
  }
  const int full = charge.leaves_room_for_chance ? kQuietControlsAgainstChance : kQuietControls;
  const int wanted = charge.doubt == Doubt::kFull ? full : charge.doubt == Doubt::kLeast ? 1 : 0;
  if (controls >= wanted) return true;
  Disturbance disturbance{.number = controls + 1};
  if (controls == 0) disturbance.salt = std::get<Observation>(attempt.reply).salt;
  if (controls == 1) disturbance.stack_factor = kDeeperStack;
  return Rehearsal{.calling = Calling::kOtherwise,
                   .disturbance = disturbance,
                   .limit_seconds = patience_for(attempt.approach.reference_seconds),
                   .other_call = divergence.call};
}

}  // namespace deoptcheck
