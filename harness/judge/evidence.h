#pragma once

// What a run's traces and proofs are worth, its outcomes aside.

#include "harness/judge/dossier.h"

namespace deoptcheck {

struct Finding {
  std::optional<Reason> reason;  // none for a pass
  std::string message;
  // The VM was shown able to deoptimize, and this run found no frame to catch. That is excused
  // if another run of the case has a proof.
  bool is_miss = false;
};

// A wrong tracing mode or a malformed trace.
std::optional<Finding> tracing_fault(const Charge& charge, const Observation& observed);

Finding weigh_evidence(const Charge& charge, Calling calling, const Observation& observed);

}  // namespace deoptcheck
