#pragma once

// The scripts in share/deoptcheck/gdb stop at the first deoptimization after a call of this.
extern "C" void deoptcheck_before_deoptimization();
// And in this, before a call that goes wrong without a trigger.
extern "C" void deoptcheck_before_call();
