#pragma once

// The three ways to a real trap.

#include "harness/worker/triggers/speculate/untouched_body.h"

namespace deoptcheck {

// Ends the trial if the VM has no such thing.
void require_traps(Trial& trial);

// Makes the profile deny each thing that the case does, in turn.
void bet_on_profiles(Speculator& speculator, UntouchedBody& body);

// A call with other arguments, and what the interpreter made of it.
struct AnsweredCall {
  OtherCall call;
  Outcome answer;
};
// Loads the case for itself, and then takes that share of the allowance.
std::vector<AnsweredCall> find_other_calls(Speculator& speculator, double share);
void make_other_calls(Speculator& speculator, UntouchedBody& body,
                      const std::vector<AnsweredCall>& calls);

// Where a never-taken branch is worth adding: around each change of the heap, after each of a
// local, where paths have met, and with `has_profile` false on both sides of each branch.
std::vector<int> trap_places(const MethodInfo& method, bool has_profile);
// Loads the case for itself.
void add_branches(Speculator& speculator, const Survey& survey, std::vector<int> sites);

// For a diagnosis: takes added branches around the place, and compares the frames after each trap.
void inspect_traps(Speculator& speculator, const Scope& focus);

}  // namespace deoptcheck
