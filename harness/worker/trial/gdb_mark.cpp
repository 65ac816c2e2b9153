#include "harness/worker/trial/gdb_mark.h"

extern "C" [[gnu::noinline]] void deoptcheck_before_deoptimization() {
  // Or the compiler would drop the calls.
  asm volatile("");
}

extern "C" [[gnu::noinline]] void deoptcheck_before_call() {
  // Or the linker might merge the two.
  asm volatile("nop");
}
