#include "harness/worker/vm/vm.h"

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

const VmMaker& maker_for(const Launch& launch) {
  for (const VmMaker& maker : vm_makers()) {
    if (maker.family == launch.family) return maker;
  }
  throw VmError("this worker cannot start a VM of the family " + launch.family);
}

}  // namespace deoptcheck
