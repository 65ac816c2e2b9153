#include <cstdio>

#include "jni/checked.h"
#include "jni/jitdump.h"
#include "jni/recorder.h"
#include "jni/tracing.h"

namespace deoptcheck::shim {
namespace {

jvmtiEnv* agent_environment = nullptr;

// JDK 21's can_support_virtual_threads, which older headers do not name.
void add_virtual_threads(const jvmtiCapabilities& potential, jvmtiCapabilities& wanted) {
  constexpr size_t kBit = 44;
  const auto* offered = reinterpret_cast<const unsigned char*>(&potential);
  reinterpret_cast<unsigned char*>(&wanted)[kBit / 8] |= offered[kBit / 8] & (1U << (kBit % 8));
}

// Takes nothing that changes compiled code: can_access_local_variables, for one, turns escape
// analysis off on JDK 11.
void take_capabilities(jvmtiEnv* environment) {
  jvmtiCapabilities potential{};
  check(environment->GetPotentialCapabilities(&potential), "GetPotentialCapabilities");
  jvmtiCapabilities wanted{};
  wanted.can_generate_method_entry_events = 1;
  wanted.can_generate_method_exit_events = 1;
  wanted.can_get_source_file_name = potential.can_get_source_file_name;
  add_virtual_threads(potential, wanted);
  check(environment->AddCapabilities(&wanted), "AddCapabilities");
}

}  // namespace

jvmtiEnv* jvmti() { return agent_environment; }

}  // namespace deoptcheck::shim

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  using namespace deoptcheck::shim;
  try {
    jvmtiEnv* environment = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&environment), JVMTI_VERSION_1_2) != JNI_OK) {
      throw VmError("this VM has no JVMTI");
    }
    take_capabilities(environment);
    jvmtiEventCallbacks callbacks{};
    callbacks.MethodEntry = on_method_entry;
    callbacks.MethodExit = on_method_exit;
    check(environment->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
    agent_environment = environment;
    start_jitdump_if_asked(vm, options);
    return JNI_OK;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: %s\n", error.what());
    return JNI_ERR;
  }
}
