#include "jni/agent.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "jni/checked.h"
#include "jni/counters.h"
#include "jni/jitdump.h"
#include "jni/launch_trace.h"
#include "jni/recorder.h"
#include "jni/tracing.h"

namespace deoptcheck::shim {
namespace {

JavaVM* agent_vm = nullptr;
jvmtiEnv* agent_environment = nullptr;
bool gate_run = false;
std::optional<TraceRequest>& launch_trace = *new std::optional<TraceRequest>;

void JNICALL on_vm_init(jvmtiEnv* /*environment*/, JNIEnv* env, jthread /*thread*/) {
  try {
    start_tracing(env, *launch_trace);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: %s\n", error.what());
    std::_Exit(2);
  }
}

// As on ART, a trace that is still running is written.
void JNICALL on_vm_death(jvmtiEnv* /*environment*/, JNIEnv* env) {
  try {
    stop_tracing(env);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: %s\n", error.what());
  }
}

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

void set_callbacks(jvmtiEnv* environment) {
  jvmtiEventCallbacks named{};
  named.MethodEntry = on_method_entry;
  named.MethodExit = on_method_exit;
  named.ThreadEnd = on_thread_end;
  named.VMInit = on_vm_init;
  named.VMDeath = on_vm_death;

  // The table has a slot for each event number. A VM ignores those beyond its own.
  std::array<jvmtiEventThreadEnd, 64> slots{};
  static_assert(sizeof named <= sizeof slots);
  std::memcpy(slots.data(), &named, sizeof named);
  slots[kVirtualThreadEndEvent - JVMTI_MIN_EVENT_TYPE_VAL] = on_thread_end;
  check(environment->SetEventCallbacks(reinterpret_cast<jvmtiEventCallbacks*>(slots.data()),
                                       sizeof slots),
        "SetEventCallbacks");
}

// Takes nothing that changes compiled code: can_access_local_variables, for one, turns escape
// analysis off on JDK 11.
void load_agent() {
  jvmtiCapabilities wanted{};
  wanted.can_generate_method_entry_events = 1;
  wanted.can_generate_method_exit_events = 1;
  wanted.can_get_source_file_name = 1;
  wanted.can_get_thread_cpu_time = 1;
  jvmtiEnv* environment = new_environment(wanted);
  set_callbacks(environment);

  JvmtiMemory<char> gate(environment);
  environment->GetSystemProperty("deoptcheck.gate", gate.out());
  gate_run = gate.text() == "true";
  agent_environment = environment;
}

// A gate run, and a program that is only recorded, are spared what the counters need from the
// start.
void set_up_outside_gate() {
  set_event(agent_environment, JVMTI_EVENT_VM_DEATH, true);
  if (launch_trace) return set_event(agent_environment, JVMTI_EVENT_VM_INIT, true);
  jvmtiCapabilities wanted{};
  wanted.can_generate_single_step_events = 1;
  take_offered(agent_environment, wanted);
  prepare_counting();
}

}  // namespace

jvmtiEnv* jvmti() { return agent_environment; }
JavaVM* java_vm() { return agent_vm; }
bool in_gate() { return gate_run; }

jvmtiEnv* new_environment(jvmtiCapabilities wanted) {
  if (agent_vm == nullptr) throw VmError("the VM was started without the deoptcheck agent");
  jvmtiEnv* environment = nullptr;
  if (agent_vm->GetEnv(reinterpret_cast<void**>(&environment), JVMTI_VERSION_1_2) != JNI_OK) {
    throw VmError("this VM has no JVMTI");
  }
  take_offered(environment, wanted);
  return environment;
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

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  using namespace deoptcheck::shim;
  try {
    agent_vm = vm;
    // The library may be named twice, once on the command line and once in JAVA_TOOL_OPTIONS.
    if (agent_environment == nullptr) load_agent();
    if (auto asked = parse_launch_trace(options != nullptr ? options : "")) launch_trace = asked;
    if (!gate_run) set_up_outside_gate();
    start_jitdump_if_asked(vm, options);
    return JNI_OK;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: %s\n", error.what());
    return JNI_ERR;
  }
}
