// The native methods of dalvik.system.VMDebug. The VM finds them by name in the agent's library.

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/base/clocks.h"
#include "jni/tracing/counters.h"
#include "jni/tracing/heap.h"
#include "jni/tracing/tracing.h"
#include "jni/vmdebug/instruction_counter.h"
#include "support/text.h"

namespace deoptcheck::shim {
namespace {

// No C++ exception may unwind through the VM's frames.
template <typename Action>
auto as_native(JNIEnv* env, Action action) -> decltype(action()) {
  try {
    if (jvmti() == nullptr) throw VmError("the VM was started without the deoptcheck agent");
    return action();
  } catch (const UnsupportedError& error) {
    throw_java(env, "java/lang/UnsupportedOperationException", error.what());
  } catch (const std::exception& error) {
    throw_java(env, "java/lang/RuntimeException", valid_utf8(error.what()));
  }
  return decltype(action())();
}

std::string path_text(JNIEnv* env, jstring text) {
  const std::optional<std::string> path = utf16_to_utf8(utf16_of(env, text));
  if (!path || path->find('\0') != std::string::npos) throw VmError("Invalid file name");
  return *path;
}

int descriptor_number(JNIEnv* env, jobject descriptor) {
  jfieldID field = env->GetFieldID(env->GetObjectClass(descriptor), "fd", "I");
  const int fd = field != nullptr ? env->GetIntField(descriptor, field) : -1;
  env->ExceptionClear();
  if (fd < 0) throw VmError("Invalid file descriptor");
  return fd;
}

profile::RecordClocks clocks_in_flags(jint flags) {
  const bool wall = (flags & 0x10) != 0;
  const bool cpu = (flags & 0x100) != 0;
  if (wall == cpu) return profile::RecordClocks::kDual;
  return wall ? profile::RecordClocks::kWall : profile::RecordClocks::kCpu;
}

jint saturated(uint64_t count) { return static_cast<jint>(std::min<uint64_t>(count, INT32_MAX)); }

std::string describe_class(JNIEnv* env, jclass type, jint flags) {
  constexpr jint kFullDetail = 1;
  constexpr jint kLoader = 2;
  constexpr jint kInitialized = 4;
  std::string text = java_class_name(type);
  if ((flags & (kLoader | kFullDetail)) != 0) {
    const LocalFrame frame(env);
    jobject loader = nullptr;
    jvmti()->GetClassLoader(type, &loader);
    text +=
        " loader=" + (loader != nullptr ? java_class_name(env->GetObjectClass(loader)) : "boot");
  }
  jint status = 0;
  jvmti()->GetClassStatus(type, &status);
  if ((flags & (kInitialized | kFullDetail)) != 0 &&
      (status & JVMTI_CLASS_STATUS_INITIALIZED) != 0) {
    text += " initialized";
  }
  jint count = 0;
  JvmtiMemory<jmethodID> methods(jvmti());
  if ((flags & kFullDetail) != 0) jvmti()->GetClassMethods(type, &count, methods.out());
  for (jint i = 0; i < count; ++i) {
    const profile::TraceMethod& method = trace_method(env, methods.get()[i]);
    text += fmt::format("\n  {}{}", method.name, method.descriptor);
  }
  return text;
}

jlong cpu_nanos_of_thread(const std::string& name) {
  jint count = 0;
  JvmtiMemory<jthread> threads(jvmti());
  check(jvmti()->GetAllThreads(&count, threads.out()), "GetAllThreads");
  for (jint i = 0; i < count; ++i) {
    jvmtiThreadInfo info{};
    jlong nanos = 0;
    if (jvmti()->GetThreadInfo(threads.get()[i], &info) == JVMTI_ERROR_NONE &&
        JvmtiMemory<char>(jvmti(), info.name).text() == name &&
        jvmti()->GetThreadCpuTime(threads.get()[i], &nanos) == JVMTI_ERROR_NONE) {
      return nanos;
    }
  }
  return -1;
}

// Empty if the agent started.
std::string attach_problem(const std::string& library, std::string options) {
  void* handle = ::dlopen(library.c_str(), RTLD_NOW);
  void* entry = handle != nullptr ? ::dlsym(handle, "Agent_OnAttach") : nullptr;
  if (entry == nullptr) return ::dlerror();
  const jint status =
      reinterpret_cast<decltype(&Agent_OnAttach)>(entry)(java_vm(), options.data(), nullptr);
  return status == JNI_OK ? "" : fmt::format("{}: Agent_OnAttach returned {}", library, status);
}

}  // namespace

#define VMDEBUG_NATIVE(result, name) \
  extern "C" JNIEXPORT result JNICALL Java_dalvik_system_VMDebug_##name

VMDEBUG_NATIVE(void, startTrace)
(JNIEnv* env, jclass, jstring path, jobject descriptor, jint buffer_bytes, jint flags,
 jint interval_micros, jboolean streaming) {
  as_native(env, [&] {
    const TraceRequest request = {
        .fd = descriptor != nullptr ? descriptor_number(env, descriptor) : -1,
        .buffer_bytes = static_cast<size_t>(buffer_bytes),
        .sample_interval_micros = static_cast<uint32_t>(interval_micros),
        .path = path != nullptr ? path_text(env, path) : "",
        .streaming = streaming == JNI_TRUE,
        .count_allocations = (flags & 1) != 0,
        .clocks = clocks_in_flags(flags)};
    start_tracing(env, request);
  });
}

VMDEBUG_NATIVE(void, stopMethodTracing)(JNIEnv* env, jclass) {
  as_native(env, [&] { stop_tracing(env); });
}

VMDEBUG_NATIVE(jint, getMethodTracingMode)(JNIEnv*, jclass) {
  return static_cast<jint>(tracing_mode());
}

VMDEBUG_NATIVE(jlong, threadCpuTimeNanos)(JNIEnv*, jclass) {
  return clock_nanos(CLOCK_THREAD_CPUTIME_ID);
}

VMDEBUG_NATIVE(jlong, cpuNanosOfThread)(JNIEnv* env, jclass, jstring name) {
  return as_native(
      env, [&] { return cpu_nanos_of_thread(utf16_to_utf8(utf16_of(env, name)).value_or("")); });
}

VMDEBUG_NATIVE(void, startAllocCounting)(JNIEnv* env, jclass) {
  as_native(env, [&] { start_counting(env, CountUser::kProgram); });
}

VMDEBUG_NATIVE(void, stopAllocCounting)(JNIEnv* env, jclass) {
  as_native(env, [&] { stop_counting(env, CountUser::kProgram); });
}

VMDEBUG_NATIVE(jint, getAllocCount)(JNIEnv* env, jclass, jint kind) {
  return as_native(env, [&]() -> jint {
    const auto mask = static_cast<uint32_t>(kind);
    const int bit = std::countr_zero(mask);
    const auto count = static_cast<Count>(bit % 16);
    if (!std::has_single_bit(mask) || count > Count::kClassInitNanos) return 0;
    const int64_t value =
        bit < 16 ? global_count(env, CountUser::kProgram, count) : thread_count(env, count);
    return saturated(count == Count::kClassInitNanos ? value / 1000 : value);
  });
}

VMDEBUG_NATIVE(void, resetAllocCount)(JNIEnv* env, jclass, jint kinds) {
  as_native(env, [&] { reset_counts(env, kinds); });
}

VMDEBUG_NATIVE(void, startInstructionCounting)(JNIEnv* env, jclass) {
  as_native(env, start_instruction_counting);
}

VMDEBUG_NATIVE(void, stopInstructionCounting)(JNIEnv* env, jclass) {
  as_native(env, stop_instruction_counting);
}

VMDEBUG_NATIVE(void, resetInstructionCount)(JNIEnv*, jclass) { reset_instruction_counts(); }

VMDEBUG_NATIVE(void, getInstructionCount)(JNIEnv* env, jclass, jintArray out) {
  if (out == nullptr) return throw_java(env, "java/lang/NullPointerException", "counts == null");
  std::array<jint, 256> counts{};
  std::ranges::transform(instruction_counts(), counts.begin(), saturated);
  env->SetIntArrayRegion(out, 0, std::min<jsize>(env->GetArrayLength(out), counts.size()),
                         counts.data());
}

VMDEBUG_NATIVE(jint, getLoadedClassCount)(JNIEnv* env, jclass) {
  return as_native(env, [] { return saturated(loaded_classes().size()); });
}

VMDEBUG_NATIVE(void, printLoadedClasses)(JNIEnv* env, jclass, jint flags) {
  as_native(env, [&] {
    std::vector<std::string> entries;
    for (jclass type : loaded_classes()) entries.push_back(describe_class(env, type, flags));
    std::ranges::sort(entries);
    std::string text;
    for (const std::string& entry : entries) text += entry + '\n';
    std::fputs(printable(text).c_str(), stderr);
  });
}

VMDEBUG_NATIVE(jlong, countInstances)(JNIEnv* env, jclass, jclass type, jboolean assignable) {
  return as_native(env, [&] { return count_instances(env, type, assignable == JNI_TRUE); });
}

VMDEBUG_NATIVE(jobjectArray, listInstances)(JNIEnv* env, jclass, jclass type, jboolean assignable) {
  return as_native(env, [&] { return list_instances(env, type, assignable == JNI_TRUE); });
}

VMDEBUG_NATIVE(void, dumpReferenceTables)(JNIEnv* env, jclass) {
  as_native(env, [&] { std::fputs(printable(describe_jni_references(env)).c_str(), stderr); });
}

VMDEBUG_NATIVE(void, loadAgent)(JNIEnv* env, jclass, jstring library, jstring options) {
  as_native(env, [&] {
    const std::string problem = attach_problem(path_text(env, library), path_text(env, options));
    if (!problem.empty()) throw_java(env, "java/io/IOException", valid_utf8(problem));
  });
}

VMDEBUG_NATIVE(void, abort)(JNIEnv*, jclass) { std::abort(); }

// A place for a native debugger's breakpoint. The id is kept where the debugger can print it.
VMDEBUG_NATIVE(void, infopoint)(JNIEnv*, jclass, jint id) {
  [[maybe_unused]] static volatile jint last_infopoint;
  last_infopoint = id;
}

extern "C" JNIEXPORT jint JNICALL Java_deoptcheck_Deopt_throughNative(JNIEnv* env, jclass,
                                                                      jobject body) {
  if (body == nullptr) {
    throw_java(env, "java/lang/NullPointerException", "body == null");
    return 0;
  }
  static auto* const get_as_int =
      env->GetMethodID(env->FindClass("java/util/function/IntSupplier"), "getAsInt", "()I");
  return env->CallIntMethod(body, get_as_int);
}

}  // namespace deoptcheck::shim
