#include "jni/base/agent.h"

#include "jni/base/checked.h"

namespace deoptcheck::shim {
namespace {

JavaVM* agent_vm = nullptr;
jvmtiEnv* agent_environment = nullptr;
bool gate_run = false;

}  // namespace

void take_offered(jvmtiEnv* environment, jvmtiCapabilities wanted) {
  // JDK 21's can_support_virtual_threads, which older headers do not name.
  constexpr size_t kVirtualThreadsBit = 44;
  auto* wanted_bits = reinterpret_cast<unsigned char*>(&wanted);
  wanted_bits[kVirtualThreadsBit / 8] |= 1U << (kVirtualThreadsBit % 8);

  jvmtiCapabilities potential{};
  check(environment->GetPotentialCapabilities(&potential), "GetPotentialCapabilities");
  const auto* offered_bits = reinterpret_cast<const unsigned char*>(&potential);
  for (size_t i = 0; i < sizeof wanted; ++i) wanted_bits[i] &= offered_bits[i];
  check(environment->AddCapabilities(&wanted), "AddCapabilities");
}

jvmtiEnv* open_agent(JavaVM* vm, jvmtiCapabilities wanted) {
  agent_vm = vm;
  agent_environment = new_environment(wanted);
  JvmtiMemory<char> gate(agent_environment);
  agent_environment->GetSystemProperty("deoptcheck.gate", gate.out());
  gate_run = gate.text() == "true";
  return agent_environment;
}

jvmtiEnv* jvmti() { return agent_environment; }
JavaVM* java_vm() { return agent_vm; }
bool in_gate() { return gate_run; }

void join_gate() { gate_run = true; }

jvmtiEnv* new_environment(jvmtiCapabilities wanted) {
  if (agent_vm == nullptr) throw VmError("the VM was started without the deoptcheck agent");
  jvmtiEnv* environment = nullptr;
  if (agent_vm->GetEnv(reinterpret_cast<void**>(&environment), JVMTI_VERSION_1_2) != JNI_OK) {
    throw VmError("this VM has no JVMTI");
  }
  take_offered(environment, wanted);
  return environment;
}

jvmtiCapabilities debugger_capabilities(bool only_for_monitors) {
  jvmtiCapabilities wanted{};
  wanted.can_suspend = 1;
  wanted.can_get_owned_monitor_info = 1;
  wanted.can_get_owned_monitor_stack_depth_info = 1;
  if (only_for_monitors) return wanted;
  wanted.can_access_local_variables = 1;
  wanted.can_pop_frame = 1;
  wanted.can_force_early_return = 1;
  wanted.can_generate_single_step_events = 1;
  wanted.can_generate_breakpoint_events = 1;
  wanted.can_redefine_classes = 1;
  wanted.can_retransform_classes = 1;
  wanted.can_tag_objects = 1;
  return wanted;
}

jvmtiCapabilities capabilities_of(jvmtiEnv* environment) {
  jvmtiCapabilities held{};
  check(environment->GetCapabilities(&held), "GetCapabilities");
  return held;
}

void set_event(jvmtiEnv* environment, jvmtiEvent event, bool enabled) {
  check(
      environment->SetEventNotificationMode(enabled ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr),
      "SetEventNotificationMode");
}

}  // namespace deoptcheck::shim
