// The least that an agent can do to toggle method tracing: the rival in bench/gate/run.

#include <jvmti.h>

#include <initializer_list>

namespace {

jvmtiEnv* environment = nullptr;
bool is_tracing = false;

void set_tracing(bool on) {
  is_tracing = on;
  for (const jvmtiEvent event : {JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_METHOD_ENTRY}) {
    environment->SetEventNotificationMode(on ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr);
  }
}

}  // namespace

extern "C" {

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* /*options*/, void* /*reserved*/) {
  vm->GetEnv(reinterpret_cast<void**>(&environment), JVMTI_VERSION_1_2);
  jvmtiCapabilities capabilities{};
  capabilities.can_generate_method_entry_events = 1;
  capabilities.can_generate_method_exit_events = 1;
  environment->AddCapabilities(&capabilities);
  jvmtiEventCallbacks callbacks{};
  callbacks.MethodEntry = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID) {};
  callbacks.MethodExit = [](jvmtiEnv*, JNIEnv*, jthread, jmethodID, jboolean, jvalue) {};
  return environment->SetEventCallbacks(&callbacks, sizeof callbacks);
}

JNIEXPORT void JNICALL Java_BareToggle_setTracing(JNIEnv*, jclass, jboolean on) {
  set_tracing(on == JNI_TRUE);
}

JNIEXPORT void JNICALL Java_BareToggle_callRepeatedly(JNIEnv* env, jclass holder, jint calls) {
  jmethodID body = env->GetStaticMethodID(holder, "body", "(I)J");
  for (jint call = 0; call < calls; ++call) {
    env->CallStaticLongMethod(holder, body, 7);
    if (is_tracing) set_tracing(false);
  }
}
}
