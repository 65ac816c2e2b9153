#pragma once

// The shim's public interface: what a harness in the same process may ask of it.

#include <jvmti.h>

#include <cstdint>
#include <string>
#include <vector>

#include "jni/base/agent.h"
#include "profile/trace/trace_writer.h"

namespace deoptcheck::shim {

// The values of VMDebug.getMethodTracingMode().
enum class TracingMode { kOff = 0, kTracing = 1, kSampling = 2 };

// As the agent's only option: the harness is in this process, and wants only the entries of methods
// traced.
constexpr std::string_view kStressOption = "stress";

constexpr size_t kDefaultTraceBytes = size_t{8} << 20;

struct TraceRequest {
  int fd = -1;  // duplicated, and written at the stop; with none, only the observer gets the trace
  size_t buffer_bytes = kDefaultTraceBytes;
  // Lets threads leave the interpreter once nothing more can be recorded. The mode stays as it is.
  bool release_threads_when_full = false;
  // Above 0, stacks are sampled this often. No method event is enabled, and nothing deoptimizes.
  uint32_t sample_interval_micros = 0;
  std::string path = {};   // opened in place of `fd`, unless a trace is already running
  bool streaming = false;  // writes as it goes; `buffer_bytes` then bounds each thread's backlog
  bool count_allocations = false;
  profile::RecordClocks clocks = profile::RecordClocks::kDual;
  // Globs for Class.method. A method is recorded if it matches an include, or there is none, and
  // matches no exclude.
  std::vector<std::string> include = {};
  std::vector<std::string> exclude = {};
  // HotSpot's exit event leaves a handle to the result behind, which keeps a dead object from being
  // collected. This deletes it, and so hides the result from any other agent.
  bool drops_results = false;
};

// A finished trace. Its methods stay valid for as long as the process lives.
struct Recording {
  profile::TraceSummary summary;
  std::vector<profile::TraceRecord> records;
  // These two are for a trace that the VM itself has written.
  bool hides_starter = false;  // the records of the thread that started it cannot be told
  std::string trouble = {};    // why it could not be read
};

// Told of every start and stop, whoever asked for it, on the thread that asked. It must not throw.
class TracingObserver {
 public:
  virtual ~TracingObserver() = default;
  virtual void before_start(JNIEnv* env) = 0;
  virtual void after_start(JNIEnv* env) = 0;
  virtual void after_stop(JNIEnv* env, Recording recording) = 0;
};

// Traces all threads. Each returns false, and does nothing, if tracing is already in that state.
JNIEXPORT bool start_tracing(JNIEnv* env, const TraceRequest& request);
JNIEXPORT bool stop_tracing(JNIEnv* env);
JNIEXPORT TracingMode tracing_mode();

JNIEXPORT void set_tracing_observer(TracingObserver* observer);

// Turns the VM's events off and on again, which makes it look for compiled frames anew.
// For use in after_start().
JNIEXPORT void renew_events();

// Leaves the calls of that thread out of the trace, until it is called with null.
JNIEXPORT void mute_thread(JNIEnv* env);

// The current thread's id in the running trace.
JNIEXPORT uint16_t trace_thread_id(JNIEnv* env);

// A method's entry in every trace's method table, by the VM's id or by a record's index.
JNIEXPORT const profile::TraceMethod& trace_method(JNIEnv* env, jmethodID method);
JNIEXPORT const profile::TraceMethod& trace_method(uint32_t index);
JNIEXPORT jmethodID traced_method_id(uint32_t index);

}  // namespace deoptcheck::shim
