#pragma once

#include "harness/host/execute/references.h"
#include "harness/judge/judge.h"

namespace deoptcheck {

// One try at a run on one worker.
struct Attempt {
  Reply reply;
  Judgement judgement;
};

Attempt attempt(const Settings& settings, const Run& run, const Reference& reference,
                Worker& worker);

// The VM did wrong, and did not merely leave something unproven.
inline bool is_failure(Verdict verdict) { return is_red(verdict) && verdict != Verdict::kUnproven; }

}  // namespace deoptcheck
