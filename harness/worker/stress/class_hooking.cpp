#include "harness/worker/stress/class_hooking.h"

#include <cstring>

#include "harness/worker/stress/hooks.h"
#include "harness/worker/vm/java_values.h"
#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

// Nearly each lock that a compiler removes from a real program is taken in one of these.
constexpr auto kLockingClasses = std::to_array<std::string_view>(
    {"java.lang.StringBuffer", "java.util.Vector", "java.util.Stack", "java.util.Hashtable",
     "java.io.ByteArrayInputStream", "java.io.ByteArrayOutputStream"});

struct HookingState {
  ClassHooking hooking;
  HookTable& table;
};
const HookingState* hooking_state = nullptr;

// A loader that is stressed itself would come back here for each of its own classes.
thread_local bool is_linking = false;

thread_local bool is_hooking_loaded_classes = false;

bool gets_hooks(const std::string& name, bool is_of_jdk) {
  const ClassHooking& hooking = hooking_state->hooking;
  return hooking.is_chosen(name, is_of_jdk) ||
         (hooking.hooks_jdk_locks && std::ranges::count(kLockingClasses, name) > 0);
}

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
  if ((redefined != nullptr && !is_hooking_loaded_classes) || path == nullptr) return;
  std::string name = path;
  std::ranges::replace(name, '/', '.');
  if (!gets_hooks(name, loader == nullptr)) return;
  if (!link_hooks(env, loader, nullptr)) return;
  HookedClass hooked = hooking_state->hooking.hook(
      {std::string(reinterpret_cast<const char*>(bytes), static_cast<size_t>(length))});
  if (hooked.bytes.empty() ||
      jvmti->Allocate(std::ssize(hooked.bytes), new_bytes) != JVMTI_ERROR_NONE) {
    return;
  }
  *new_length = static_cast<jint>(hooked.bytes.size());
  std::memcpy(*new_bytes, hooked.bytes.data(), hooked.bytes.size());
  hooking_state->table.add(hooked, hooking_state->hooking.is_chosen(name, loader == nullptr));
}

// Under -Xcomp a method is compiled before its first hook has run, and would trap there.
void JNICALL link_prepared_class(jvmtiEnv* jvmti, JNIEnv* env, jthread /*thread*/, jclass type) {
  jobject loader = nullptr;
  if (jvmti->GetClassLoader(type, &loader) != JVMTI_ERROR_NONE || loader == nullptr) return;
  if (hooking_state->hooking.is_chosen(source_name(signature_of(type)), false))
    link_hooks(env, loader, type);
}

// Those that the VM needed to start.
void hook_loaded_classes(jvmtiEnv* jvmti) {
  const LocalFrame frame(current_env());
  jint count = 0;
  shim::JvmtiMemory<jclass> loaded(jvmti);
  shim::check(jvmti->GetLoadedClasses(&count, loaded.out()), "GetLoadedClasses");
  std::vector<jclass> wanted;
  for (jclass type : std::span(loaded.get(), count)) {
    jboolean is_modifiable = JNI_FALSE;
    jvmti->IsModifiableClass(type, &is_modifiable);
    if (is_modifiable == JNI_TRUE && gets_hooks(source_name(signature_of(type)), true))
      wanted.push_back(type);
  }
  if (wanted.empty()) return;
  is_hooking_loaded_classes = true;
  const jvmtiError error =
      jvmti->RetransformClasses(static_cast<jint>(wanted.size()), wanted.data());
  is_hooking_loaded_classes = false;
  shim::check(error, "RetransformClasses");
}

}  // namespace

void hook_classes(ClassHooking hooking, HookTable& table) {
  hooking_state = new HookingState{std::move(hooking), table};
  jvmtiEnv* jvmti = tracer().new_jvmti();
  jvmtiCapabilities wanted{};
  wanted.can_retransform_classes = 1;
  shim::check(jvmti->AddCapabilities(&wanted), "AddCapabilities");
  jvmtiEventCallbacks callbacks{};
  callbacks.ClassFileLoadHook = hook_class_file;
  callbacks.ClassPrepare = link_prepared_class;
  shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
  for (const jvmtiEvent event : {JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, JVMTI_EVENT_CLASS_PREPARE}) {
    shim::check(jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr),
                "SetEventNotificationMode");
  }
  hook_loaded_classes(jvmti);
}

}  // namespace deoptcheck
