#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// Makes in the interpreter each kind of call that a run will make.
void rehearse(Trial& trial, const Rehearsal& rehearsal);

}  // namespace deoptcheck
