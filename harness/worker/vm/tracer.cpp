#include "harness/worker/vm/tracer.h"

#include "harness/worker/vm/java.h"

namespace deoptcheck {
namespace {

class ShimTracer : public Tracer {
 public:
  jvmtiEnv* jvmti() override {
    if (shim::jvmti() != nullptr) return shim::jvmti();
    // Without the agent it is asked for only once the program has ended.
    static jvmtiEnv* const plain = new_jvmti();
    return plain;
  }
  jvmtiEnv* new_jvmti() override {
    JavaVM* vm = nullptr;
    current_env()->GetJavaVM(&vm);
    jvmtiEnv* made = nullptr;
    if (vm->GetEnv(reinterpret_cast<void**>(&made), JVMTI_VERSION_1_2) != JNI_OK) {
      throw VmError("this VM has no JVMTI");
    }
    return made;
  }
  bool start_tracing(JNIEnv* env, const shim::TraceRequest& request) override {
    return shim::start_tracing(env, request);
  }
  bool stop_tracing(JNIEnv* env) override { return shim::stop_tracing(env); }
  shim::TracingMode tracing_mode() override { return shim::tracing_mode(); }
  void set_tracing_observer(shim::TracingObserver* observer) override {
    shim::set_tracing_observer(observer);
  }
  void mute_thread(JNIEnv* env) override { shim::mute_thread(env); }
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
