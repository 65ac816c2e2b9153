#pragma once

#include <fmt/format.h>
#include <jvmti.h>

#include <stdexcept>
#include <string>

namespace deoptcheck::shim {

// The VM refused a request that should have worked.
class VmError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The VM, or a gate run, rules the request out.
class UnsupportedError : public VmError {
 public:
  using VmError::VmError;
};

inline void check(jvmtiError error, const char* request) {
  if (error != JVMTI_ERROR_NONE) {
    throw VmError(fmt::format("{} failed with JVMTI error {}", request, static_cast<int>(error)));
  }
}

// Memory that JVMTI allocates through an out-parameter.
template <typename T>
class JvmtiMemory {
 public:
  explicit JvmtiMemory(jvmtiEnv* jvmti, T* data = nullptr) : jvmti_(jvmti), data_(data) {}
  ~JvmtiMemory() { jvmti_->Deallocate(reinterpret_cast<unsigned char*>(data_)); }
  JvmtiMemory(const JvmtiMemory&) = delete;
  JvmtiMemory& operator=(const JvmtiMemory&) = delete;

  T** out() { return &data_; }
  T* get() const { return data_; }
  std::string text() const { return data_ != nullptr ? data_ : ""; }

 private:
  jvmtiEnv* jvmti_;
  T* data_;
};

// Frees the local references made while it lives.
class LocalFrame {
 public:
  explicit LocalFrame(JNIEnv* env, jint capacity = 32) : env_(env) {
    if (env_->PushLocalFrame(capacity) != JNI_OK) throw VmError("out of JNI local references");
  }
  ~LocalFrame() { env_->PopLocalFrame(nullptr); }
  LocalFrame(const LocalFrame&) = delete;
  LocalFrame& operator=(const LocalFrame&) = delete;

 private:
  JNIEnv* env_;
};

inline void throw_java(JNIEnv* env, const char* class_name, const std::string& message) {
  if (jclass type = env->FindClass(class_name)) env->ThrowNew(type, message.c_str());
}

inline std::u16string utf16_of(JNIEnv* env, jstring text) {
  std::u16string units(env->GetStringLength(text), u'\0');
  env->GetStringRegion(text, 0, static_cast<jsize>(units.size()),
                       reinterpret_cast<jchar*>(units.data()));
  return units;
}

}  // namespace deoptcheck::shim
