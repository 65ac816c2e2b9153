#include "harness/worker/vm/java.h"

#include "support/text.h"

namespace deoptcheck {
namespace {

template <typename Id>
Id found(JNIEnv* env, Id id, const char* name) {
  if (id == nullptr) check_java(env, std::string("looking up ") + name);
  return id;
}

std::string lossy_utf8(std::u16string units) {
  if (auto text = utf16_to_utf8(units)) return *std::move(text);
  for (char16_t& unit : units) unit = unit >= 0xD800 && unit <= 0xDFFF ? u'?' : unit;
  return *utf16_to_utf8(units);
}

jstring call_for_string(JNIEnv* env, jobject object, const char* method) {
  auto* id = env->GetMethodID(env->GetObjectClass(object), method, "()Ljava/lang/String;");
  auto* text = static_cast<jstring>(env->CallObjectMethod(object, id));
  return take_exception(env) == nullptr ? text : nullptr;
}

}  // namespace

void check_java(JNIEnv* env, std::string_view doing) {
  if (jthrowable thrown = take_exception(env)) {
    throw VmError(fmt::format("{}: {}", doing, lossy_utf8(to_java_text(env, thrown))));
  }
}

jthrowable take_exception(JNIEnv* env) {
  if (env->ExceptionCheck() == JNI_FALSE) return nullptr;
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  return thrown;
}

std::string utf8_of(JNIEnv* env, jstring text) {
  return text != nullptr ? lossy_utf8(shim::utf16_of(env, text)) : "";
}

jstring java_string(JNIEnv* env, std::u16string_view text) {
  jstring made =
      env->NewString(reinterpret_cast<const jchar*>(text.data()), static_cast<jsize>(text.size()));
  check_java(env, "making a string");
  return made;
}

std::string class_name_of(JNIEnv* env, jobject object) {
  const LocalFrame frame(env);
  return utf8_of(env, call_for_string(env, env->GetObjectClass(object), "getName"));
}

std::u16string to_java_text(JNIEnv* env, jobject object) {
  const LocalFrame frame(env);
  jstring text = call_for_string(env, object, "toString");
  return text != nullptr ? shim::utf16_of(env, text) : utf8_to_utf16(class_name_of(env, object));
}

JavaClass::JavaClass(JNIEnv* env, const char* name) : env_(env) {
  const LocalFrame frame(env);
  type_ = GlobalRef(env, found(env, env->FindClass(name), name));
}

jmethodID JavaClass::method(const char* name, const char* descriptor) const {
  return found(env_, env_->GetMethodID(get(), name, descriptor), name);
}

jmethodID JavaClass::static_method(const char* name, const char* descriptor) const {
  return found(env_, env_->GetStaticMethodID(get(), name, descriptor), name);
}

jfieldID JavaClass::field(const char* name, const char* descriptor) const {
  return found(env_, env_->GetFieldID(get(), name, descriptor), name);
}

jfieldID JavaClass::static_field(const char* name, const char* descriptor) const {
  return found(env_, env_->GetStaticFieldID(get(), name, descriptor), name);
}

void JavaClass::register_native(const char* name, const char* descriptor, void* function) const {
  const JNINativeMethod native{const_cast<char*>(name), const_cast<char*>(descriptor), function};
  env_->RegisterNatives(get(), &native, 1);
  check_java(env_, name);
}

}  // namespace deoptcheck
