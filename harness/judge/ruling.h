#pragma once

#include "harness/model/refusal.h"
#include "results/model/result.h"

namespace deoptcheck {

// The verdict that follows from a reason. For a miss it is that of a case with no proof.
Verdict verdict_for(Reason reason);

RunResult judge(RunName name, const Refusal& refusal);

}  // namespace deoptcheck
