#include "harness/host/plan/combinations.h"

#include <algorithm>

#include "harness/model/trigger_spec.h"

namespace deoptcheck {
namespace {

template <typename Kind>
bool lists(const std::optional<std::vector<Kind>>& kinds, Kind kind) {
  return kinds && std::ranges::find(*kinds, kind) != kinds->end();
}

}  // namespace

std::optional<TraceExpectation> expected_trace(const PreparedCheck& check, Trigger trigger) {
  const Trigger whole = check.entry.starts_tracing ? Trigger::kInside : Trigger::kAround;
  return trigger == whole ? check.tuning.trace : std::nullopt;
}

Mechanism owed_mechanism(const PreparedCheck& check, const Combination& combination) {
  const std::optional<Proves>& proves = check.tuning.proves;
  if (!proves || proves->tier != combination.tier) return {};
  // The case's own arguments and marks say where the mechanism is to be met, if it has any.
  const Trigger of_traps = check.warmups.empty() ? Trigger::kSpeculate : Trigger::kTrap;
  const bool is_marked = check.warmups.empty() && check.entry.calls_here;
  const bool owes_traps = combination.trigger == of_traps;
  const bool owes_removals = combination.trigger == (is_marked ? Trigger::kInside : of_traps);
  return {owes_removals && proves->mechanism.removed_allocation,
          owes_removals && proves->mechanism.removed_lock,
          owes_traps ? proves->mechanism.traps : std::vector<std::string>(),
          owes_removals && proves->mechanism.full_heap};
}

std::vector<Combination> combinations_for(const PreparedCheck& check, bool is_program,
                                          const std::vector<Tier>& asked_tiers,
                                          const Capabilities& vm) {
  const Tuning& tuning = check.tuning;
  std::vector<Combination> all;
  for (const Tier tier : {Tier::kTiered, Tier::kInterpreter, Tier::kBaseline, Tier::kOptimized,
                          Tier::kOsr, Tier::kAot}) {
    if (tuning.tiers && !lists(tuning.tiers, tier)) continue;
    if (tier == Tier::kAot && !tuning.tiers && !lists(std::optional(asked_tiers), tier)) continue;
    const bool names_tier = lists(tuning.tiers, tier);
    if (tier == Tier::kTiered && !is_program) continue;
    if (tier == Tier::kOsr && !check.entry.has_loop && !names_tier) continue;
    for (const TriggerSpec& spec : trigger_specs()) {
      const bool names_trigger = lists(tuning.triggers, spec.trigger);
      if (tuning.triggers && !names_trigger) continue;
      if (!spec.applies({tier, check.entry, !check.warmups.empty(),
                         tuning.sample_interval_micros > 0, names_tier, names_trigger,
                         vm.speculates})) {
        continue;
      }
      const bool tier_is_owed = tier != Tier::kOsr || names_tier;
      all.push_back({tier, spec.trigger, tier_is_owed && (!spec.is_best_effort || names_trigger)});
    }
  }
  return all;
}

}  // namespace deoptcheck
