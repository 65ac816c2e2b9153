#pragma once

#include "harness/judge/dossier.h"

namespace deoptcheck {

// What the rehearsals of one way of calling have shown together.
struct Consensus {
  Answers answers;
  int controls = 0;        // that came to their end
  int quiet_controls = 0;  // the latest ones in a row that showed nothing new
  double control_seconds = 0;
  std::string last_loss;  // why the latest rehearsal that came to no end did not
  // Calls in one VM differ where fresh VMs agree, so the program leaves something behind.
  bool drifts = false;
};

Consensus consensus_of(const Rehearsals& rehearsals, Calling calling);

// The next rehearsal to ask for, why the check can be no test, or how to make its run.
using Briefing = std::variant<Rehearsal, Refusal, Approach>;
Briefing brief(const Charge& charge, const Rehearsals& rehearsals);
// The same for a run that must have that way of calling.
Briefing brief(const Charge& charge, const Rehearsals& rehearsals, Calling calling);

// The result, exception or output that a case may be made to expect.
std::variant<Rehearsal, Refusal, Outcome> answer_to_record(Charge charge,
                                                           const Rehearsals& rehearsals);

// The rehearsals that give the answers for a way of calling.
inline Calling rehearsed_as(Calling calling) {
  return calling == Calling::kRepeated ? calling : Calling::kAsItIs;
}

// What is left out of the comparison, a line each.
std::vector<std::string> left_out_of(const Answers& answers);

}  // namespace deoptcheck
