#pragma once

// The scripts in share/deoptcheck/gdb stop at the first deoptimization after a call of this.
extern "C" void deoptcheck_before_deoptimization();
