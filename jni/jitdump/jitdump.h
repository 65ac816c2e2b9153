#pragma once

#include <jni.h>

namespace deoptcheck::shim {

// If the agent's options end in "jitdump=DIR", writes all the code that the VM generates from now
// on to DIR/jit-PID.dump. Throws if it cannot.
void start_jitdump_if_asked(JavaVM* vm, const char* options);

}  // namespace deoptcheck::shim
