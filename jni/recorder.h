#pragma once

// Collects the VM's method events into one trace at a time.

#include "jni/tracing.h"

namespace deoptcheck::shim {

// `when_full` is called once, on the thread whose event is the first that does not fit.
void begin_recording(size_t buffer_bytes, void (*when_full)());
Recording end_recording(JNIEnv* env);

void JNICALL on_method_entry(jvmtiEnv* environment, JNIEnv* env, jthread thread, jmethodID method);
void JNICALL on_method_exit(jvmtiEnv* environment, JNIEnv* env, jthread thread, jmethodID method,
                            jboolean by_exception, jvalue result);

}  // namespace deoptcheck::shim
