#pragma once

#include <deque>
#include <mutex>
#include <unordered_map>

#include "harness/worker/vm/java.h"
#include "profile/trace/trace_writer.h"

namespace deoptcheck {

// Numbers methods by name, which is all that ART's traces and its jmethodIDs have in common. The
// classes must never be unloaded, since ART reuses their ids. Any thread may use it.
class ArtMethods {
 public:
  explicit ArtMethods(jvmtiEnv* jvmti) : jvmti_(jvmti) {}

  const profile::TraceMethod& named(profile::TraceMethod method);
  const profile::TraceMethod& with_id(JNIEnv* env, jmethodID id);
  const profile::TraceMethod& at(uint32_t index);
  std::string full_name(JNIEnv* env, jmethodID id);
  // 0 if it is not known.
  int line_of(const jvmtiFrameInfo& frame) const;

 private:
  jvmtiEnv* jvmti_;
  std::mutex mutex_;
  std::deque<profile::TraceMethod> methods_;
  std::unordered_map<std::string, const profile::TraceMethod*> by_name_;
  std::unordered_map<jmethodID, const profile::TraceMethod*> by_id_;
};

}  // namespace deoptcheck
