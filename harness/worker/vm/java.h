#pragma once

// JNI with its errors turned into VmError.

#include <string>
#include <utility>

#include "jni/base/checked.h"

namespace deoptcheck {

using shim::LocalFrame;
using shim::VmError;

// Throws if a Java exception is pending, and clears it.
void check_java(JNIEnv* env, std::string_view doing);

// The pending exception, which is cleared, or null.
jthrowable take_exception(JNIEnv* env);

std::string utf8_of(JNIEnv* env, jstring text);
jstring java_string(JNIEnv* env, std::u16string_view text);
std::string class_name_of(JNIEnv* env, jobject object);
// The object's toString(), or its class name if that throws.
std::u16string to_java_text(JNIEnv* env, jobject object);

// A global reference. It must go on the thread that made it.
class GlobalRef {
 public:
  GlobalRef() = default;
  GlobalRef(JNIEnv* env, jobject object) : env_(env), object_(env->NewGlobalRef(object)) {}
  GlobalRef(GlobalRef&& other) noexcept { *this = std::move(other); }
  GlobalRef& operator=(GlobalRef&& other) noexcept {
    std::swap(env_, other.env_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~GlobalRef() {
    if (object_ != nullptr) env_->DeleteGlobalRef(object_);
  }

  jobject get() const { return object_; }

 private:
  JNIEnv* env_ = nullptr;
  jobject object_ = nullptr;
};

class JavaClass {
 public:
  JavaClass(JNIEnv* env, const char* name);
  JavaClass(JNIEnv* env, jobject type) : env_(env), type_(env, type) {}

  jclass get() const { return static_cast<jclass>(type_.get()); }
  jmethodID method(const char* name, const char* descriptor) const;
  jmethodID static_method(const char* name, const char* descriptor) const;
  jfieldID field(const char* name, const char* descriptor) const;
  jfieldID static_field(const char* name, const char* descriptor) const;
  void register_native(const char* name, const char* descriptor, void* function) const;

 private:
  JNIEnv* env_;
  GlobalRef type_;
};

}  // namespace deoptcheck
