#include "jni/tracing/tracing.h"

#include <fcntl.h>

#include <atomic>
#include <mutex>
#include <optional>

#include "jni/base/agent.h"
#include "jni/base/checked.h"
#include "jni/tracing/counters.h"
#include "jni/tracing/recorder.h"
#include "jni/tracing/sampler.h"
#include "support/error.h"
#include "support/fd.h"

namespace deoptcheck::shim {
namespace {

struct Toggle {
  std::mutex mutex;
  std::atomic<TracingMode> mode{TracingMode::kOff};
  TracingObserver* observer = nullptr;
  Fd output;
  bool streaming = false;
  bool counting = false;
  uint32_t sample_interval_micros = 0;
  std::optional<Sampler> sampler;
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
void set_method_events(bool enabled) {
  static const bool sees_exits = capabilities_of(jvmti()).can_generate_method_exit_events != 0;
  if (sees_exits) set_event(jvmti(), JVMTI_EVENT_METHOD_EXIT, enabled);
  set_event(jvmti(), JVMTI_EVENT_METHOD_ENTRY, enabled);
}

// They let a stream free the rings of ended threads, so a VM that lacks one costs only memory.
void set_thread_end_events(jvmtiEventMode mode) {
  for (const int event : {int{JVMTI_EVENT_THREAD_END}, kVirtualThreadEndEvent}) {
    jvmti()->SetEventNotificationMode(mode, static_cast<jvmtiEvent>(event), nullptr);
  }
}

void release_threads() {
  if (toggling_here) return;
  const std::unique_lock lock(toggle.mutex, std::try_to_lock);
  if (!lock) return;
  jvmti()->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_METHOD_ENTRY, nullptr);
  jvmti()->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_METHOD_EXIT, nullptr);
}

Fd open_output(const TraceRequest& request) {
  if (!request.path.empty()) {
    Fd file(::open(request.path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file) throw VmError(fmt::format("Unable to open trace file '{}'", request.path));
    return file;
  }
  if (request.fd < 0) return {};
  Fd copy(::fcntl(request.fd, F_DUPFD_CLOEXEC, 0));
  if (!copy) throw VmError("cannot use the trace file: " + describe_errno(errno));
  return copy;
}

void add_allocation_keys(JNIEnv* env, profile::TraceSummary& summary) {
  stop_counting(env, CountUser::kTrace);
  for (const auto& [key, count] : {std::pair("alloc-count", Count::kAllocatedObjects),
                                   std::pair("alloc-size", Count::kAllocatedBytes),
                                   std::pair("gc-count", Count::kCollections)}) {
    summary.extra_keys.emplace_back(key,
                                    std::to_string(global_count(env, CountUser::kTrace, count)));
  }
}

// The errno of a failed write, or 0.
int write_output(const Recording& recording) {
  const Fd output = std::move(toggle.output);
  if (toggle.streaming) return end_stream(recording.summary);
  if (!output) return 0;
  return write_all(output.get(), encode_trace(recording.summary, recording.records)) ? 0 : errno;
}

}  // namespace

bool start_tracing(JNIEnv* env, const TraceRequest& request) {
  if (jvmti() == nullptr) throw VmError("the VM was started without the deoptcheck agent");
  const ToggleLock lock;
  if (toggle.mode != TracingMode::kOff) return false;
  const bool sampling = request.sample_interval_micros > 0;
  if (!sampling && capabilities_of(jvmti()).can_generate_method_entry_events == 0) {
    throw VmError("this VM offers no method events");
  }
  Fd output = open_output(request);
  if (request.count_allocations) start_counting(env, CountUser::kTrace);
  toggle.counting = request.count_allocations;
  toggle.streaming = request.streaming && output;
  toggle.sample_interval_micros = request.sample_interval_micros;
  const bool releases = request.release_threads_when_full && !sampling && !toggle.streaming;
  begin_recording(request, {.memory = !toggle.streaming || toggle.observer != nullptr,
                            .stream_fd = toggle.streaming ? output.get() : -1,
                            .when_full = releases ? release_threads : nullptr});
  toggle.output = std::move(output);

  if (toggle.observer != nullptr) toggle.observer->before_start(env);
  if (!sampling && toggle.streaming) set_thread_end_events(JVMTI_ENABLE);
  if (!sampling) set_method_events(true);
  toggle.mode = sampling ? TracingMode::kSampling : TracingMode::kTracing;
  if (sampling) {
    // Or the sampler and the observer might each give this thread an id.
    trace_thread_id(env);
    toggle.sampler.emplace(env, std::chrono::microseconds(request.sample_interval_micros));
  }
  if (toggle.observer != nullptr) toggle.observer->after_start(env);
  return true;
}

bool stop_tracing(JNIEnv* env) {
  const ToggleLock lock;
  if (toggle.mode == TracingMode::kOff) return false;
  const bool sampling = toggle.mode == TracingMode::kSampling;
  toggle.sampler.reset();
  if (!sampling) set_method_events(false);
  if (!sampling && toggle.streaming) set_thread_end_events(JVMTI_DISABLE);
  toggle.mode = TracingMode::kOff;

  Recording recording = end_recording();
  if (sampling) {
    recording.summary.extra_keys.emplace_back("sampling-interval-usec",
                                              std::to_string(toggle.sample_interval_micros));
  }
  if (toggle.counting) add_allocation_keys(env, recording.summary);
  const int error = write_output(recording);
  if (toggle.observer != nullptr) toggle.observer->after_stop(env, std::move(recording));
  if (error != 0) throw InputError("cannot write the trace: " + describe_errno(error));
  return true;
}

TracingMode tracing_mode() { return toggle.mode; }

void set_tracing_observer(TracingObserver* observer) {
  const ToggleLock lock;
  toggle.observer = observer;
}

void renew_events() {
  if (toggle.mode == TracingMode::kSampling) return;
  set_method_events(false);
  set_method_events(true);
}

}  // namespace deoptcheck::shim
