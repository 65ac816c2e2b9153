#include "harness/worker/stress/class_hooking.h"

#include <cstring>

#include "harness/worker/stress/hooks.h"
#include "harness/worker/vm/java_values.h"
#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

struct HookingState {
  ClassHooking hooking;
  HookTable& table;
};
const HookingState* hooking_state = nullptr;

// A loader that is stressed itself would come back here for each of its own classes.
thread_local bool is_linking = false;

bool link_hooks(JNIEnv* env, jobject loader, jclass user) {
  if (loader == nullptr || std::exchange(is_linking, true)) return true;
  const bool is_linked = link_class(env, StressHooks::kClassName, loader, user);
  is_linking = false;
  return is_linked;
}

void JNICALL hook_class_file(jvmtiEnv* jvmti, JNIEnv* env, jclass redefined, jobject loader,
                             const char* path, jobject /*domain*/, jint length,
                             const unsigned char* bytes, jint* new_length,
                             unsigned char** new_bytes) {
  if (redefined != nullptr || path == nullptr) return;
  std::string name = path;
  std::ranges::replace(name, '/', '.');
  if (!hooking_state->hooking.is_chosen(name, loader == nullptr)) return;
  if (!link_hooks(env, loader, nullptr)) return;
  HookedClass hooked = hooking_state->hooking.hook(
      {std::string(reinterpret_cast<const char*>(bytes), static_cast<size_t>(length))});
  if (hooked.bytes.empty() ||
      jvmti->Allocate(std::ssize(hooked.bytes), new_bytes) != JVMTI_ERROR_NONE) {
    return;
  }
  *new_length = static_cast<jint>(hooked.bytes.size());
  std::memcpy(*new_bytes, hooked.bytes.data(), hooked.bytes.size());
  hooking_state->table.add(hooked);
}

// Under -Xcomp a method is compiled before its first hook has run, and would trap there.
void JNICALL link_prepared_class(jvmtiEnv* jvmti, JNIEnv* env, jthread /*thread*/, jclass type) {
  jobject loader = nullptr;
  if (jvmti->GetClassLoader(type, &loader) != JVMTI_ERROR_NONE || loader == nullptr) return;
  if (hooking_state->hooking.is_chosen(source_name(signature_of(type)), false))
    link_hooks(env, loader, type);
}

}  // namespace

void hook_classes(ClassHooking hooking, HookTable& table) {
  hooking_state = new HookingState{std::move(hooking), table};
  jvmtiEnv* jvmti = tracer().new_jvmti();
  jvmtiEventCallbacks callbacks{};
  callbacks.ClassFileLoadHook = hook_class_file;
  callbacks.ClassPrepare = link_prepared_class;
  shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  for (const jvmtiEvent event : {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, JVMTI_EVENT_CLASS_PREPARE}) {
    shim::check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr),
                "SetEventNotificationMode");
  }
}

}  // namespace deoptcheck
