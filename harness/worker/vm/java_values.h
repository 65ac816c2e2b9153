#pragma once

// Values on their way into and out of the VM.

#include "harness/model/value.h"
#include "harness/worker/vm/java.h"

namespace deoptcheck {

// For a parameter with that descriptor. An object is a new local reference.
jvalue to_java(JNIEnv* env, const Value& value, std::string_view type);

// From a result with that descriptor. An object of no other kind becomes its toString().
Value from_java(JNIEnv* env, jvalue value, std::string_view type);

// Leaves an exception pending.
jvalue call_static(JNIEnv* env, jclass holder, jmethodID method, char result_type,
                   const jvalue* args);

}  // namespace deoptcheck
