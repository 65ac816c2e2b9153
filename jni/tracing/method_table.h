#pragma once

// Names the methods that traces refer to, once for the life of the process.

#include <atomic>

#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {

struct KnownMethod {
  jmethodID id = nullptr;
  // The recorder's note: twice the serial of the trace that last filtered it, plus 1 if it passed.
  std::atomic<uintptr_t> verdict{0};
  profile::TraceMethod traced;
};

// Takes no lock and allocates nothing, except the first time that it meets a method.
KnownMethod& known_method(JNIEnv* env, jmethodID method);

}  // namespace deoptcheck::shim
