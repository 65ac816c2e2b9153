#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// Makes one run, from loading the case to the control after it.
Observation perform(Driver& driver, const Request& request, const CaseIndex& index);

// Each loads the case, brings it to the tier and pulls its trigger.
void run_around(Trial& trial);
void run_inside(Trial& trial);
void run_sweep(Trial& trial);
void run_async(Trial& trial);
void run_trap(Trial& trial);
// The program as it is, compiled as the VM sees fit.
void run_unmodified(Trial& trial);

// Loads the case, calls it once to initialize it, and surveys a second call.
Survey load_and_survey(Trial& trial);

}  // namespace deoptcheck
