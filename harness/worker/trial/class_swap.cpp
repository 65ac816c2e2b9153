#include "harness/worker/trial/class_swap.h"

#include <algorithm>

#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

struct ClassSwap {
  GlobalRef loader;
  std::set<std::string> names;
  GlobalRef files;
  jmethodID class_file;
};
const ClassSwap* class_swap = nullptr;

void JNICALL on_class_file(jvmtiEnv* jvmti, JNIEnv* env, jclass redefined, jobject loader,
                           const char* path, jobject /*domain*/, jint /*length*/,
                           const unsigned char* /*bytes*/, jint* new_length,
                           unsigned char** new_bytes) {
  if (redefined != nullptr || path == nullptr ||
      env->IsSameObject(loader, class_swap->loader.get()) == JNI_FALSE)
    return;
  std::string name = path;
  std::ranges::replace(name, '/', '.');
  if (!class_swap->names.contains(name)) return;
  auto* bytes = static_cast<jbyteArray>(env->CallObjectMethod(
      class_swap->files.get(), class_swap->class_file, env->NewStringUTF(path)));
  // A class without its hooks only goes unproven.
  if (take_exception(env) != nullptr || bytes == nullptr) return;
  *new_length = env->GetArrayLength(bytes);
  if (jvmti->Allocate(*new_length, new_bytes) != JVMTI_ERROR_NONE) return;
  env->GetByteArrayRegion(bytes, 0, *new_length, reinterpret_cast<jbyte*>(*new_bytes));
}

}  // namespace

void swap_classes(jobject loader, std::set<std::string> names, jstring jar, jstring folder,
                  jbooleanArray live_sites) {
  JNIEnv* env = current_env();
  const JavaClass type(env, "deoptcheck/driver/VariantFiles");
  jobject files =
      env->NewObject(type.get(), type.method("<init>", "(Ljava/lang/String;Ljava/lang/String;[Z)V"),
                     jar, folder, live_sites);
  check_java(env, "opening the case's jar");
  class_swap = new ClassSwap{GlobalRef(env, loader), std::move(names), GlobalRef(env, files),
                             type.method("classFile", "(Ljava/lang/String;)[B")};
  jvmtiEnv* jvmti = tracer().new_jvmti();
  jvmtiEventCallbacks callbacks{};
  callbacks.ClassFileLoadHook = on_class_file;
  shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  shim::check(
      jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr),
      "SetEventNotificationMode");
}

}  // namespace deoptcheck
