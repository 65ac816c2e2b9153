#include "harness/worker/vm/vm.h"

#include "harness/model/worker_files.h"
#include "harness/vms/art/worker/art_vm.h"
#include "harness/vms/hotspot/worker/hotspot_vm.h"

namespace deoptcheck {

std::optional<VmMethod> compilable_method(JNIEnv* env, jmethodID id) {
  constexpr jint kStatic = 0x8;
  constexpr jint kNativeOrAbstract = 0x100 | 0x400;
  const LocalFrame frame(env);
  jint modifiers = 0;
  jclass holder = nullptr;
  if (tracer().jvmti()->GetMethodModifiers(id, &modifiers) != JVMTI_ERROR_NONE ||
      tracer().jvmti()->GetMethodDeclaringClass(id, &holder) != JVMTI_ERROR_NONE ||
      (modifiers & kNativeOrAbstract) != 0 || tracer().trace_method(env, id).name == "<clinit>") {
    return std::nullopt;
  }
  jobject reflected = env->ToReflectedMethod(holder, id, (modifiers & kStatic) != 0 ? 1 : 0);
  if (take_exception(env) != nullptr) return std::nullopt;
  return VmMethod{id, GlobalRef(env, reflected)};
}

std::unique_ptr<Vm> create_vm(const Start& start, EndingHandler on_ending) {
  if (is_art_library(start.launch.vm_library)) return create_art_vm(start, on_ending);
  return create_hotspot_vm(start, on_ending);
}

}  // namespace deoptcheck
