#pragma once

#include "harness/vms/art/worker/art_method_layout.h"
#include "harness/vms/art/worker/art_recording.h"
#include "harness/worker/vm/tracer.h"
#include "support/fd.h"

namespace deoptcheck {

// Traces with ART's own VMDebug, and stands between VMDebug and its natives so that the observer
// also hears of the traces that a case starts. There is one, for as long as the process lives.
class ArtTracer : public Tracer {
 public:
  // `helper` is deoptcheck.driver.Art. Unless it `steps`, it takes no capability.
  ArtTracer(JNIEnv* env, const JavaClass& helper, ArtMethodLayout& layout, std::string directory,
            bool steps);

  // From Android 10, a trace deoptimizes only after something has asked for the interpreter.
  void step_once();
  // From Android 13, not even then.
  void set_steps_while_tracing(bool steps) { steps_while_tracing_ = steps; }
  bool steps_while_tracing() const { return steps_while_tracing_; }
  // Otherwise each trace has room for all that a thread gathers before it writes.
  void allow_small_buffers(bool allows) { allows_small_buffers_ = allows; }

  // The thread that last started tracing, and its stack at that moment.
  struct Origin {
    int thread = 0;
    std::vector<jvmtiFrameInfo> stack;
  };
  Origin origin();
  ArtMethods& methods() { return methods_; }

  jvmtiEnv* jvmti() override { return jvmti_; }
  jvmtiEnv* new_jvmti() override;
  bool start_tracing(JNIEnv* env, const shim::TraceRequest& request) override;
  bool stop_tracing(JNIEnv* env) override;
  shim::TracingMode tracing_mode() override;
  void set_tracing_observer(shim::TracingObserver* observer) override;
  // Only the thread that has started the trace may ask.
  uint16_t trace_thread_id(JNIEnv* /*env*/) override { return kStarterThread; }
  const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method) override {
    return methods_.with_id(env, method);
  }
  const profile::TraceMethod& trace_method(uint32_t index) override { return methods_.at(index); }
  jmethodID traced_method_id(uint32_t /*index*/) override { return nullptr; }

 private:
  static void JNICALL on_start(JNIEnv* env, jclass type, jstring name, jint bytes, jint flags,
                               jboolean sampling, jint interval);
  static void JNICALL on_stop(JNIEnv* env, jclass type);

  // `start` gives the file that ART will write the trace to.
  template <typename Action>
  bool start_observed(JNIEnv* env, Action start);
  Fd start_by_name(JNIEnv* env, jstring name, jint bytes, jint flags, jboolean sampling,
                   jint interval);
  void set_stepping(jvmtiEventMode mode);
  jint buffer_bytes_for(const shim::TraceRequest& request) const;
  shim::Recording read_recording(const Fd& file);

  jvmtiEnv* jvmti_;
  ArtMethods methods_;
  JavaClass vm_debug_;
  jclass helper_;
  jmethodID mark_;
  std::string directory_;
  void (*start_by_name_)(JNIEnv*, jclass, jstring, jint, jint, jboolean, jint) = nullptr;
  void (*start_by_fd_)(JNIEnv*, jclass, jstring, jint, jint, jint, jboolean, jint,
                       jboolean) = nullptr;
  void (*stop_)(JNIEnv*, jclass) = nullptr;
  jint (*mode_)(JNIEnv*, jclass) = nullptr;
  bool steps_while_tracing_ = false;
  bool allows_small_buffers_ = false;

  std::mutex toggle_mutex_;
  shim::TracingObserver* observer_ = nullptr;
  Fd trace_file_;
  bool lacks_mark_ = false;
  std::mutex origin_mutex_;
  Origin origin_;
};

}  // namespace deoptcheck
