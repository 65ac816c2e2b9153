#include "jni/tracing.h"

#include <fcntl.h>

#include <atomic>
#include <mutex>

#include "jni/checked.h"
#include "jni/recorder.h"
#include "support/error.h"
#include "support/fd.h"

namespace deoptcheck::shim {
namespace {

struct Toggle {
  std::mutex mutex;
  std::atomic<TracingMode> mode{TracingMode::kOff};
  TracingObserver* observer = nullptr;
  Fd output;
};

Toggle& toggle = *new Toggle;
thread_local bool toggling_here = false;

// One start or stop at a time.
class ToggleLock {
 public:
  ToggleLock() : lock_(toggle.mutex) { toggling_here = true; }
  ~ToggleLock() { toggling_here = false; }

 private:
  std::lock_guard<std::mutex> lock_;
};

// The first of these to be enabled puts every thread into the interpreter.
void set_events(jvmtiEventMode mode) {
  for (const jvmtiEvent event : {JVMTI_EVENT_METHOD_EXIT, JVMTI_EVENT_METHOD_ENTRY}) {
    check(jvmti()->SetEventNotificationMode(mode, event, nullptr), "SetEventNotificationMode");
  }
}

void release_threads() {
  if (toggling_here) return;
  const std::unique_lock lock(toggle.mutex, std::try_to_lock);
  if (!lock) return;
  jvmti()->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_METHOD_ENTRY, nullptr);
  jvmti()->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_METHOD_EXIT, nullptr);
}

}  // namespace

bool start_tracing(JNIEnv* env, const TraceRequest& request) {
  if (jvmti() == nullptr) throw VmError("the VM was started without the deoptcheck agent");
  const ToggleLock lock;
  if (toggle.mode != TracingMode::kOff) return false;
  if (request.fd >= 0) {
    toggle.output.reset(::fcntl(request.fd, F_DUPFD_CLOEXEC, 0));
    if (!toggle.output) throw VmError("cannot use the trace file: " + describe_errno(errno));
  }

  begin_recording(request.buffer_bytes,
                  request.release_threads_when_full ? release_threads : nullptr);
  if (toggle.observer != nullptr) toggle.observer->before_start(env);
  set_events(JVMTI_ENABLE);
  toggle.mode = TracingMode::kTracing;
  if (toggle.observer != nullptr) toggle.observer->after_start(env);
  return true;
}

bool stop_tracing(JNIEnv* env) {
  const ToggleLock lock;
  if (toggle.mode == TracingMode::kOff) return false;
  if (toggle.observer != nullptr) toggle.observer->before_stop(env);
  set_events(JVMTI_DISABLE);
  toggle.mode = TracingMode::kOff;

  Recording recording = end_recording(env);
  const Fd output = std::move(toggle.output);
  const bool written =
      !output || write_all(output.get(), encode_trace(recording.summary, recording.records));
  const int cause = errno;
  if (toggle.observer != nullptr) toggle.observer->after_stop(env, std::move(recording));
  if (!written) throw InputError("cannot write the trace: " + describe_errno(cause));
  return true;
}

TracingMode tracing_mode() { return toggle.mode; }

void set_tracing_observer(TracingObserver* observer) {
  const ToggleLock lock;
  toggle.observer = observer;
}

void renew_events() {
  set_events(JVMTI_DISABLE);
  set_events(JVMTI_ENABLE);
}

}  // namespace deoptcheck::shim
