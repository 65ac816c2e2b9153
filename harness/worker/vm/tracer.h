#pragma once

#include "jni/tracing/tracing.h"

namespace deoptcheck {

// Method tracing in this process's VM: the shim's on HotSpot, the runtime's own on ART. Each
// function means what its namesake in jni/tracing/tracing.h does.
class Tracer {
 public:
  virtual ~Tracer() = default;

  virtual jvmtiEnv* jvmti() = 0;
  // One with no capabilities, whose events are the caller's own.
  virtual jvmtiEnv* new_jvmti() = 0;
  virtual bool start_tracing(JNIEnv* env, const shim::TraceRequest& request) = 0;
  virtual bool stop_tracing(JNIEnv* env) = 0;
  virtual shim::TracingMode tracing_mode() = 0;
  virtual void set_tracing_observer(shim::TracingObserver* observer) = 0;
  virtual uint16_t trace_thread_id(JNIEnv* env) = 0;
  virtual void mute_thread(JNIEnv* /*env*/) {}
  virtual const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method) = 0;
  virtual const profile::TraceMethod& trace_method(uint32_t index) = 0;
  // Null if the VM's traces do not tell.
  virtual jmethodID traced_method_id(uint32_t index) = 0;
};

// The shim's, unless the VM has installed another as it started.
Tracer& tracer();
void install_tracer(Tracer& tracer);

}  // namespace deoptcheck
