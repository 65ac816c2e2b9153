#pragma once

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// A proof on HotSpot has two parts. The log must record that a compiled frame was told to
// deoptimize. And the frame must have obeyed: its exit is in the trace, which only interpreted
// frames report; or, where tracing ends first, a second request finds no such compiled frame.
std::unique_ptr<Prover> new_hotspot_prover(Vm& vm, OwnMethods own);

}  // namespace deoptcheck
