#pragma once

// Blame needs a control: the reference again, in a fresh VM that is disturbed.

#include "harness/judge/dossier.h"

namespace deoptcheck {

int controls_asked(const Rehearsals& rehearsals, Calling calling);

// The run has had all that it may, and they were still showing something new.
bool is_out_of_controls(const Dossier& dossier, Calling calling);

// How long a call may take in a further rehearsal, given how long it took in the first.
double patience_for(double reference_seconds);

// The next in the rotation of disturbances.
Rehearsal plan_control(const Rehearsals& rehearsals, Calling calling, double reference_seconds);

// Nothing once the controls have shown all that they are likely to.
std::optional<Rehearsal> next_control(const Dossier& dossier, const Attempt& attempt,
                                      const SeenOutcome& wrong);

// The next control for a call with other arguments, or whether all gave the run's answer to it.
std::variant<Rehearsal, bool> confirm_answer(const Dossier& dossier, const Attempt& attempt,
                                             const Divergence& divergence);

}  // namespace deoptcheck
