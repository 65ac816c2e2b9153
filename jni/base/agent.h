#pragma once

// What the parts of the agent share.

#include <jvmti.h>

#include <cstddef>

namespace deoptcheck::shim {

// Makes the agent's own environment, with those of the capabilities that the VM offers.
jvmtiEnv* open_agent(JavaVM* vm, jvmtiCapabilities wanted);
JNIEXPORT void take_offered(jvmtiEnv* environment, jvmtiCapabilities wanted);
// That environment, or null if the VM was started without the agent.
JNIEXPORT jvmtiEnv* jvmti();

// JDK 21's VirtualThreadEnd, which older headers do not name.
constexpr int kVirtualThreadEndEvent = 88;

JavaVM* java_vm();
bool in_gate();
// For a VM whose system properties are to stay its own.
void join_gate();

// A further environment, with its own events, tags and thread storage. It has those of the wanted
// capabilities that the VM offers, and sees virtual threads where there are any.
jvmtiEnv* new_environment(jvmtiCapabilities wanted);
// The system property that has the agent prepare for a debugger, as "all" or as "monitors".
constexpr const char* kDebuggerProperty = "deoptcheck.debugger";
// All that such a debugger needs.
JNIEXPORT jvmtiCapabilities debugger_capabilities(bool only_for_monitors);

jvmtiCapabilities capabilities_of(jvmtiEnv* environment);

void set_event(jvmtiEnv* environment, jvmtiEvent event, bool enabled);

}  // namespace deoptcheck::shim
