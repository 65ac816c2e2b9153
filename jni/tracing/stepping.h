#pragma once

// Watches the interpreter one instruction at a time.

#include <jvmti.h>

#include <cstdint>
#include <span>

namespace deoptcheck::shim {

// Throws, with the reason, if this VM cannot be stepped.
jvmtiEnv* new_stepping_environment(jvmtiCapabilities wanted);

// A method's instructions as in its class file. They stay valid, and are empty if unknown.
std::span<const uint8_t> bytecodes_of(jvmtiEnv* environment, jmethodID method);

}  // namespace deoptcheck::shim
