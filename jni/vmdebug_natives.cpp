// The native methods of dalvik.system.VMDebug. The VM finds them by name in the agent's library.

#include <fcntl.h>

#include "jni/checked.h"
#include "jni/tracing.h"
#include "support/fd.h"
#include "support/text.h"

namespace deoptcheck::shim {
namespace {

// No C++ exception may unwind through the VM's frames.
template <typename Action>
void as_native(JNIEnv* env, Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    throw_java(env, "java/lang/RuntimeException", valid_utf8(error.what()));
  }
}

}  // namespace

extern "C" {

JNIEXPORT void JNICALL Java_dalvik_system_VMDebug_startMethodTracingFilename(JNIEnv* env, jclass,
                                                                             jstring name,
                                                                             jint buffer_bytes,
                                                                             jint interval) {
  as_native(env, [&] {
    start_tracing(env, {.buffer_bytes = static_cast<size_t>(buffer_bytes),
                        .sample_interval_micros = static_cast<uint32_t>(interval),
                        .path = utf16_to_utf8(utf16_of(env, name)).value_or("")});
  });
}

JNIEXPORT void JNICALL Java_dalvik_system_VMDebug_stopMethodTracing(JNIEnv* env, jclass) {
  as_native(env, [&] { stop_tracing(env); });
}

JNIEXPORT jint JNICALL Java_dalvik_system_VMDebug_getMethodTracingMode(JNIEnv*, jclass) {
  return static_cast<jint>(tracing_mode());
}

JNIEXPORT jint JNICALL Java_deoptcheck_Deopt_throughNative(JNIEnv* env, jclass, jobject body) {
  if (body == nullptr) {
    throw_java(env, "java/lang/NullPointerException", "body == null");
    return 0;
  }
  static auto* const get_as_int =
      env->GetMethodID(env->FindClass("java/util/function/IntSupplier"), "getAsInt", "()I");
  return env->CallIntMethod(body, get_as_int);
}
}

}  // namespace deoptcheck::shim
