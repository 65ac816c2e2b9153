#pragma once

// JNI with its errors turned into VmError.

#include <string>
#include <utility>

#include "jni/base/checked.h"

namespace deoptcheck {

using shim::LocalFrame;
using shim::VmError;

// The calling thread's, in the one VM that a process can have. Null if it is not attached.
JNIEnv* current_env();

// Throws if a Java exception is pending, and clears it.
void check_java(JNIEnv* env, std::string_view doing);

// The pending exception, which is cleared, or null.
jthrowable take_exception(JNIEnv* env);

std::string utf8_of(JNIEnv* env, jstring text);
jstring java_string(JNIEnv* env, std::u16string_view text);
std::string class_name_of(JNIEnv* env, jobject object);
// The object's toString(), or its class name if that throws.
std::u16string to_java_text(JNIEnv* env, jobject object);
// The same for a message, with ? for each surrogate if one is unpaired.
std::string to_readable_text(JNIEnv* env, jobject object);

// Lets a compiler take the class, named as in a.b.C, for one that `user` has used. That is a class
// of the loader's, or null. False if the loader does not find it.
bool link_class(JNIEnv* env, const char* name, jobject loader, jclass user);

class GlobalRef {
 public:
  GlobalRef() = default;
  GlobalRef(JNIEnv* env, jobject object);
  GlobalRef(GlobalRef&& other) noexcept { *this = std::move(other); }
  GlobalRef& operator=(GlobalRef&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~GlobalRef();

  jobject get() const { return object_; }

 private:
  jobject object_ = nullptr;
};

class JavaClass {
 public:
  JavaClass(JNIEnv* env, const char* name);
  JavaClass(JNIEnv* env, jobject type) : type_(env, type) {}

  jclass get() const { return static_cast<jclass>(type_.get()); }
  jmethodID method(const char* name, const char* descriptor) const;
  jmethodID static_method(const char* name, const char* descriptor) const;
  jfieldID field(const char* name, const char* descriptor) const;
  jfieldID static_field(const char* name, const char* descriptor) const;
  void register_native(const char* name, const char* descriptor, void* function) const;

  // Calls a static method that takes nothing and returns nothing.
  void call(const char* name) const;

 private:
  GlobalRef type_;
};

}  // namespace deoptcheck
