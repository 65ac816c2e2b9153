#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// Calls the body until a compiler would trust its profile, or time runs out.
void warm_up(Trial& trial);

// The warm-up's call of that number.
void call_for_profile(Trial& trial, int64_t number, Phase phase);

}  // namespace deoptcheck
