#include "harness/host/plan/combinations.h"

#include <algorithm>

namespace deoptcheck {
namespace {

template <typename Kind>
bool lists(const std::optional<std::vector<Kind>>& kinds, Kind kind) {
  return kinds && std::ranges::find(*kinds, kind) != kinds->end();
}

// A body that watches or drives tracing expects it to start in one place only. Sampling
// deoptimizes nothing, so it has no sites to try.
bool can_toggle_anywhere(const PreparedCheck& check) {
  return !check.entry.starts_tracing && !check.entry.reads_mode &&
         check.tuning.sample_interval_micros == 0;
}

bool applies(Tier tier, Trigger trigger, const PreparedCheck& check, bool is_program) {
  const Entry& entry = check.entry;
  if (tier == Tier::kTiered) {
    const bool can_toggle = trigger == Trigger::kAsync && can_toggle_anywhere(check);
    const bool runs_untouched = entry.starts_tracing || !entry.reads_mode;
    return is_program && (can_toggle || (trigger == Trigger::kTrap && runs_untouched));
  }
  if (tier == Tier::kOsr && !entry.has_loop && !lists(check.tuning.tiers, tier)) return false;

  const bool can_fire_anywhere = tier != Tier::kInterpreter && can_toggle_anywhere(check);
  switch (trigger) {
    case Trigger::kAround:
      return tier != Tier::kOsr && !entry.starts_tracing && !(entry.reads_mode && entry.calls_here);
    case Trigger::kInside:
      return tier == Tier::kOsr ? entry.toggles_after_loop
                                : entry.calls_here || entry.starts_tracing;
    case Trigger::kSweep:
      return can_fire_anywhere;
    case Trigger::kAsync:
      return can_fire_anywhere && (entry.has_loop || lists(check.tuning.triggers, trigger));
    case Trigger::kTrap:
      // Baseline code speculates on little, so a case must ask for it.
      return can_fire_anywhere && !check.warmups.empty() &&
             (tier != Tier::kBaseline || lists(check.tuning.tiers, tier));
  }
  return false;
}

}  // namespace

std::optional<TraceExpectation> expected_trace(const PreparedCheck& check, Trigger trigger) {
  const Trigger whole = check.entry.starts_tracing ? Trigger::kInside : Trigger::kAround;
  return trigger == whole ? check.tuning.trace : std::nullopt;
}

std::vector<Combination> combinations_for(const PreparedCheck& check, bool is_program,
                                          const std::vector<Tier>& asked_tiers) {
  const Tuning& tuning = check.tuning;
  std::vector<Combination> all;
  for (const Tier tier : {Tier::kTiered, Tier::kInterpreter, Tier::kBaseline, Tier::kOptimized,
                          Tier::kOsr, Tier::kAot}) {
    if (tuning.tiers && !lists(tuning.tiers, tier)) continue;
    if (tier == Tier::kAot && !tuning.tiers && !lists(std::optional(asked_tiers), tier)) continue;
    for (const Trigger trigger :
         {Trigger::kAround, Trigger::kInside, Trigger::kSweep, Trigger::kTrap, Trigger::kAsync}) {
      if (tuning.triggers && !lists(tuning.triggers, trigger)) continue;
      if (!applies(tier, trigger, check, is_program)) continue;
      const bool tier_is_owed = tier != Tier::kOsr || lists(tuning.tiers, tier);
      const bool trigger_is_owed = trigger != Trigger::kAsync || lists(tuning.triggers, trigger);
      all.push_back({tier, trigger, tier_is_owed && trigger_is_owed});
    }
  }
  return all;
}

}  // namespace deoptcheck
