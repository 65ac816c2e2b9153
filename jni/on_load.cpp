// The entry point by which a VM loads the shim as its agent.

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/jitdump/jitdump.h"
#include "jni/tracing/counters.h"
#include "jni/tracing/launch_trace.h"
#include "jni/tracing/recorder.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {
namespace {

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
void load_agent(JavaVM* vm, bool sees_exits) {
  jvmtiCapabilities wanted{};
  wanted.can_generate_method_entry_events = 1;
  wanted.can_generate_method_exit_events = sees_exits ? 1 : 0;
  wanted.can_get_source_file_name = 1;
  wanted.can_get_thread_cpu_time = 1;
  set_callbacks(open_agent(vm, wanted));
}

// HotSpot offers most of them only as it starts, and some to one environment at a time. What has
// been taken once stays on offer.
void prepare_for_debugger() {
  JvmtiMemory<char> asked(jvmti());
  if (jvmti()->GetSystemProperty(kDebuggerProperty, asked.out()) != JVMTI_ERROR_NONE) return;
  jvmtiEnv* environment = new_environment(debugger_capabilities(asked.text() == "monitors"));
  const jvmtiCapabilities held = capabilities_of(environment);
  check(environment->RelinquishCapabilities(&held), "RelinquishCapabilities");
}

// A gate run, and a program that is only recorded, are spared what the counters need from the
// start.
void set_up_outside_gate() {
  set_event(jvmti(), JVMTI_EVENT_VM_DEATH, true);
  if (launch_trace) return set_event(jvmti(), JVMTI_EVENT_VM_INIT, true);
  jvmtiCapabilities wanted{};
  wanted.can_generate_single_step_events = 1;
  take_offered(jvmti(), wanted);
  prepare_counting();
}

}  // namespace

}  // namespace deoptcheck::shim

extern "C" JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/) {
  using namespace deoptcheck::shim;
  try {
    // An agent that can see exits has the VM deoptimize each frame that receives an exception,
    // which is slow, and leaves the compiled handlers untested.
    const bool is_stress = options != nullptr && options == kStressOption;
    // The library may be named twice, once on the command line and once in JAVA_TOOL_OPTIONS.
    if (jvmti() == nullptr) load_agent(vm, !is_stress);
    if (is_stress) {
      join_gate();
      return JNI_OK;
    }
    if (auto asked = parse_launch_trace(options != nullptr ? options : "")) launch_trace = asked;
    if (!in_gate()) set_up_outside_gate();
    prepare_for_debugger();
    start_jitdump_if_asked(vm, options);
    return JNI_OK;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: %s\n", error.what());
    return JNI_ERR;
  }
}
