#pragma once

#include <span>

#include "harness/model/manifest.h"
#include "results/model/reason.h"

namespace deoptcheck {

// What decides whether a trigger applies to a check at a tier.
struct Prospect {
  Tier tier;
  const Entry& entry;
  bool has_warmups;
  bool is_sampled;
  bool names_tier;  // the case asks for it by name
  bool names_trigger;
  bool vm_speculates = true;
};

// All that the plan, the judge and the worker's common code know of a trigger.
struct TriggerSpec {
  enum class Proof {
    kToldFrame,        // tracing told a frame to leave compiled code, and it did
    kToldFrameOrTrap,  // or the frame left by itself before it came that far
    kTrap,
  };
  // Where the trigger acts in a program that runs in one pass.
  enum class Sites { kNone, kEntry, kHere, kEvery, kTrapPlaces };

  Trigger trigger;
  bool (*applies)(const Prospect& prospect);
  Proof proof;
  // How it can miss on a sound VM. With none, a run without the proof is unproven.
  std::optional<Reason> miss = {};
  const char* miss_message = "";
  // Whether it hits is up to luck or to the compiler, so a proof is owed only where the case names
  // it.
  bool is_best_effort = false;
  // So a rerun under another option shows nothing.
  bool depends_on_timing = false;
  bool warms_up_with_own_arguments = true;
  Sites sites = Sites::kNone;
  // At the tiered tier it leaves the program alone, so the VM is started without the agent.
  bool leaves_program_alone = false;
  // Its VM has the capabilities of a debugger, which change what is compiled.
  bool debugs = false;
};

// In the order in which they are run.
std::span<const TriggerSpec> trigger_specs();
const TriggerSpec& spec_of(Trigger trigger);

}  // namespace deoptcheck
