#include "harness/model/trigger_spec.h"

#include <algorithm>
#include <array>

namespace deoptcheck {
namespace {

using Proof = TriggerSpec::Proof;
using Sites = TriggerSpec::Sites;

// A body that watches or drives tracing expects it to start in one place only. Sampling
// deoptimizes nothing, so it has no sites to try.
bool can_fire_anywhere(const Prospect& it) {
  return it.tier != Tier::kInterpreter && !it.entry.starts_tracing && !it.entry.reads_mode &&
         !it.is_sampled;
}

bool around_applies(const Prospect& it) {
  return it.tier != Tier::kOsr && it.tier != Tier::kTiered && !it.entry.starts_tracing &&
         !(it.entry.reads_mode && it.entry.calls_here);
}

bool inside_applies(const Prospect& it) {
  if (it.tier == Tier::kOsr) return it.entry.toggles_after_loop;
  return it.tier != Tier::kTiered && (it.entry.calls_here || it.entry.starts_tracing);
}

bool sweep_applies(const Prospect& it) { return it.tier != Tier::kTiered && can_fire_anywhere(it); }

bool trap_applies(const Prospect& it) {
  if (it.tier == Tier::kTiered) return it.entry.starts_tracing || !it.entry.reads_mode;
  // Baseline code speculates on little, so a case must ask for it.
  return can_fire_anywhere(it) && it.has_warmups && (it.tier != Tier::kBaseline || it.names_tier);
}

bool speculate_applies(const Prospect& it) {
  return (it.tier == Tier::kOptimized || it.tier == Tier::kOsr) && can_fire_anywhere(it) &&
         (it.vm_speculates || it.names_trigger);
}

bool async_applies(const Prospect& it) {
  return can_fire_anywhere(it) &&
         (it.tier == Tier::kTiered || it.entry.has_loop || it.names_trigger);
}

// It is for jtreg tests and commands, which have no checks.
bool stress_applies(const Prospect& /*it*/) { return false; }

constexpr auto kTriggerSpecs = std::to_array<TriggerSpec>({
    {.trigger = Trigger::kAround,
     .applies = around_applies,
     .proof = Proof::kToldFrame,
     .sites = Sites::kEntry},
    {.trigger = Trigger::kInside,
     .applies = inside_applies,
     .proof = Proof::kToldFrameOrTrap,
     .sites = Sites::kHere},
    {.trigger = Trigger::kSweep,
     .applies = sweep_applies,
     .proof = Proof::kToldFrame,
     .sites = Sites::kEvery},
    {.trigger = Trigger::kTrap,
     .applies = trap_applies,
     .proof = Proof::kTrap,
     .miss = Reason::kNoTrap,
     .miss_message = "the arguments did not make the compiled code trap",
     .warms_up_with_own_arguments = false,
     .leaves_program_alone = true},
    {.trigger = Trigger::kSpeculate,
     .applies = speculate_applies,
     .proof = Proof::kTrap,
     .miss = Reason::kNoTrap,
     .miss_message = "no trap could be forced in code of that tier",
     .is_best_effort = true,
     .sites = Sites::kTrapPlaces},
    {.trigger = Trigger::kAsync,
     .applies = async_applies,
     .proof = Proof::kToldFrame,
     .miss = Reason::kNoSafepoint,
     .miss_message =
         "no toggle met the compiled body at a safepoint: its loops are short or have none",
     .is_best_effort = true,
     .depends_on_timing = true},
    {.trigger = Trigger::kDebugger,
     .applies = sweep_applies,
     .proof = Proof::kToldFrame,
     .sites = Sites::kEvery,
     .debugs = true},
    {.trigger = Trigger::kStress, .applies = stress_applies, .proof = Proof::kToldFrameOrTrap},
});
static_assert(kTriggerSpecs.size() == kNames<Trigger>.size());

}  // namespace

std::span<const TriggerSpec> trigger_specs() { return kTriggerSpecs; }

const TriggerSpec& spec_of(Trigger trigger) {
  return *std::ranges::find(kTriggerSpecs, trigger, &TriggerSpec::trigger);
}

}  // namespace deoptcheck
