// The floor for any tracer: method events on, with callbacks that do nothing.

#include <jvmti.h>

#include <initializer_list>

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*options*/, void* /*reserved*/) {
  jvmtiEnv* jvmti = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti), JVMTI_VERSION_1_2) != JNI_OK) return JNI_ERR;
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_method_entry_events = 1;
  capabilities.can_generate_method_exit_events = 1;
  jvmtiEventCallbacks callbacks{};
  callbacks.MethodEntry = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID) {};
  callbacks.MethodExit = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID, jboolean, jvalue) {};
  bool ok = jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE &&
            jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE;
  for (const jvmtiEvent event : {JVMTI_EVENT_METHOD_ENTRY, JVMTI_EVENT_METHOD_EXIT}) {
    ok = ok && jvmti->SetEventNotificationMode(JVMTI_ENABLE, event, nullptr) == JVMTI_ERROR_NONE;
  }
  return ok ? JNI_OK : JNI_ERR;
}
