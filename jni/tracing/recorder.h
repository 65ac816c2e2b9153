#pragma once

// Collects method events, or a sampler's findings, into one trace at a time.

#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {

struct RecordTargets {
  bool memory = true;
  int stream_fd = -1;
  // Called once, on the thread whose record is the first that does not fit in memory.
  void (*when_full)() = nullptr;
};

void begin_recording(const TraceRequest& request, const RecordTargets& targets);
Recording end_recording();
// After end_recording(), ends the stream. Returns the errno of its first failed write, or 0.
int end_stream(profile::TraceSummary summary);

void JNICALL on_method_entry(jvmtiEnv* environment, JNIEnv* env, jthread thread, jmethodID method);
void JNICALL on_method_exit(jvmtiEnv* environment, JNIEnv* env, jthread thread, jmethodID method,
                            jboolean by_exception, jvalue result);
void JNICALL on_thread_end(jvmtiEnv* environment, JNIEnv* env, jthread thread);

// For the sampler, which records on behalf of other threads. Id 0 means that none is left.
uint16_t trace_thread_id(JNIEnv* env, jthread thread);
void record_sampled(JNIEnv* env, uint16_t thread, jmethodID method, profile::TraceAction action,
                    int64_t cpu_nanos, int64_t monotonic_nanos);
void retire_thread(uint16_t thread);

}  // namespace deoptcheck::shim
