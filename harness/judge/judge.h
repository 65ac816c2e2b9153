#pragma once

#include "harness/judge/dossier.h"

namespace deoptcheck {

// Asks whether the plan's other runs of the case have a proof.
struct CaseProof {};

// The run's result, or else what must be added to the dossier first.
using Step = std::variant<RunResult, Rehearsal, Approach, CaseProof>;

// Decides one run. Pure: all that it needs is in its argument.
Step judge(const Dossier& dossier);

// The attempt that a result is about, and the death that it reports. Each may be null.
const Attempt* judged_attempt(const Dossier& dossier);
const Death* judged_death(const Dossier& dossier);
// The outcome that the VM is blamed for, or null, and where that attempt went wrong.
const SeenOutcome* judged_outcome(const Dossier& dossier);
std::optional<Position> judged_position(const Dossier& dossier);

// The VM chooses what it compiles at the tiered tier, so no proof is owed there.
inline bool can_prove_case(Tier tier) {
  return tier != Tier::kInterpreter && tier != Tier::kTiered;
}
// Whether the run is one of those by which a case must be proven, and whether it proved it.
bool owes_case_a_proof(const RunResult& result);
bool proves_case(const RunResult& result);

// The VM did wrong, and did not merely leave something unproven.
inline bool is_failure(Verdict verdict) { return is_red(verdict) && verdict != Verdict::kUnproven; }

}  // namespace deoptcheck
