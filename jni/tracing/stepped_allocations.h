#pragma once

// Finds allocations on a VM that has no event for them, and gives them to count_allocation().
// Objects are counted by stepping, and bytes come from the VM's own total for each thread.

#include <jni.h>

namespace deoptcheck::shim {

// One caller at a time.
void set_stepped_allocations(JNIEnv* env, bool enabled);

// Counts what the calling thread has allocated since its last allocating instruction.
void settle_stepped_allocations(JNIEnv* env);

}  // namespace deoptcheck::shim
