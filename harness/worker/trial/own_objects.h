#pragma once

// Copies of small trees of a case's own objects, which can pass from one load of it to another.

#include "harness/worker/trial/case_classes.h"

namespace deoptcheck {

// Nothing if it is big, holds itself, or holds an object of the JDK's other than a string or a box.
std::optional<Value> copy_out(JNIEnv* env, jobject object, const CaseIndex& index);

// Like to_java. No constructor runs.
jvalue copy_in(JNIEnv* env, const Value& value, std::string_view type, const CaseClasses& classes);

}  // namespace deoptcheck
