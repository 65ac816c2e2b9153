#pragma once

// Values on their way into and out of the VM.

#include <functional>

#include "harness/model/value.h"
#include "harness/worker/vm/java.h"

namespace deoptcheck {

// For a parameter with that descriptor. An object is a new local reference.
jvalue to_java(JNIEnv* env, const Value& value, std::string_view type);

using ObjectText = std::function<std::u16string(JNIEnv* env, jobject object)>;

// From a result with that descriptor. An object of no other kind becomes its text, and so does an
// array that holds itself.
Value from_java(JNIEnv* env, jvalue value, std::string_view type,
                const ObjectText& text_of = to_java_text);

// Of a primitive field, which is static if there is no object.
Value field_value(JNIEnv* env, jclass holder, jobject object, jfieldID field, char primitive);
// The element at that address, in an array of that type.
int64_t bits_at(const void* data, char primitive);
size_t width_of(char primitive);
// As in [I or Ljava/lang/String;.
std::string signature_of(jclass type);

// Calls that very method, which is static if there is no receiver. Leaves an exception pending.
jvalue call_method(JNIEnv* env, jclass holder, jobject receiver, jmethodID method, char result_type,
                   const jvalue* args);

}  // namespace deoptcheck
