#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

class ShimTracer : public Tracer {
 public:
  jvmtiEnv* jvmti() override { return shim::jvmti(); }
  bool start_tracing(JNIEnv* env, const shim::TraceRequest& request) override {
    return shim::start_tracing(env, request);
  }
  bool stop_tracing(JNIEnv* env) override { return shim::stop_tracing(env); }
  shim::TracingMode tracing_mode() override { return shim::tracing_mode(); }
  void set_tracing_observer(shim::TracingObserver* observer) override {
    shim::set_tracing_observer(observer);
  }
  uint16_t trace_thread_id(JNIEnv* env) override { return shim::trace_thread_id(env); }
  const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method) override {
    return shim::trace_method(env, method);
  }
  const profile::TraceMethod& trace_method(uint32_t index) override {
    return shim::trace_method(index);
  }
  jmethodID traced_method_id(uint32_t index) override { return shim::traced_method_id(index); }
};

Tracer* installed_tracer = new ShimTracer;

}  // namespace

Tracer& tracer() { return *installed_tracer; }
void install_tracer(Tracer& tracer) { installed_tracer = &tracer; }

}  // namespace deoptcheck
