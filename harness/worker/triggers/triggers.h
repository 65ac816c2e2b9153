#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// Makes one run or rehearsal, from loading the case to the control. For a program that is launched
// it does not return, and the observation is the driver's last words.
Observation perform(Driver& driver, const Request& request, const CaseIndex& index);

// Each loads the case, brings it to the tier and pulls its trigger.
void run_around(Trial& trial);
void run_inside(Trial& trial);
void run_sweep(Trial& trial);
void run_async(Trial& trial);
void run_trap(Trial& trial);
void run_speculate(Trial& trial);
void run_debugger(Trial& trial);

// Each ends the VM. The first leaves the compiling to it.
void run_as_it_is(Trial& trial);
void run_in_one_pass(Trial& trial);

// Loads the case, calls it once to initialize it, and surveys a second call.
Survey load_and_survey(Trial& trial);

}  // namespace deoptcheck
