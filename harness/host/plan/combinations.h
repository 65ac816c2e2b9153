#pragma once

#include "harness/host/plan/prepared_case.h"
#include "harness/model/capabilities.h"

namespace deoptcheck {

struct Combination {
  Tier tier;
  Trigger trigger;
  // The case asks for it by name, so it is not excused if no frame can be caught.
  bool must_prove = false;

  bool operator==(const Combination&) const = default;
};

// What the trace must hold under that trigger: it is known only where the whole call is traced,
// or the body itself chooses the part.
std::optional<TraceExpectation> expected_trace(const PreparedCheck& check, Trigger trigger);

// The tiers and triggers that apply to a check. `asked_tiers` adds those that run only on request.
std::vector<Combination> combinations_for(const PreparedCheck& check, bool is_program,
                                          const std::vector<Tier>& asked_tiers,
                                          const Capabilities& vm);

// The part of the check's "proves" that this run answers for.
Mechanism owed_mechanism(const PreparedCheck& check, const Combination& combination);

}  // namespace deoptcheck
