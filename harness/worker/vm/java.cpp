#include "harness/worker/vm/java.h"

#include <atomic>

#include "support/text.h"

namespace deoptcheck {
namespace {

// Learned from the first global reference, which comes before any use of the VM.
std::atomic<JavaVM*> the_java_vm{nullptr};

template <typename Id>
Id found(Id id, const char* name) {
  if (id == nullptr) check_java(current_env(), std::string("looking up ") + name);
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

JNIEnv* current_env() {
  JNIEnv* env = nullptr;
  the_java_vm.load()->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_1_6);
  return env;
}

GlobalRef::GlobalRef(JNIEnv* env, jobject object) : object_(env->NewGlobalRef(object)) {
  if (JavaVM* vm = the_java_vm; vm == nullptr && env->GetJavaVM(&vm) == JNI_OK) the_java_vm = vm;
}

GlobalRef::~GlobalRef() {
  JNIEnv* env = object_ != nullptr ? current_env() : nullptr;
  if (env != nullptr) env->DeleteGlobalRef(object_);
}

void check_java(JNIEnv* env, std::string_view doing) {
  if (jthrowable thrown = take_exception(env)) {
    throw VmError(fmt::format("{}: {}", doing, to_readable_text(env, thrown)));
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

std::string to_readable_text(JNIEnv* env, jobject object) {
  return lossy_utf8(to_java_text(env, object));
}

// The VM notes which loader has asked for a class and, until JDK 24, from which protection domain.
bool link_class(JNIEnv* env, const char* name, jobject loader, jclass user) {
  static const JavaClass& type = *new JavaClass(env, "java/lang/Class");
  static auto* const for_name = [&] {
    auto* with_user = env->GetStaticMethodID(
        type.get(), "forName0",
        "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;");
    return take_exception(env) == nullptr
               ? with_user
               : type.static_method(
                     "forName", "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
  }();
  if (jstring text = env->NewStringUTF(name))
    env->CallStaticObjectMethod(type.get(), for_name, text, JNI_TRUE, loader, user);
  return take_exception(env) == nullptr;
}

JavaClass::JavaClass(JNIEnv* env, const char* name) {
  const LocalFrame frame(env);
  jclass type = env->FindClass(name);
  check_java(env, std::string("looking up ") + name);
  type_ = GlobalRef(env, type);
}

jmethodID JavaClass::method(const char* name, const char* descriptor) const {
  return found(current_env()->GetMethodID(get(), name, descriptor), name);
}

jmethodID JavaClass::static_method(const char* name, const char* descriptor) const {
  return found(current_env()->GetStaticMethodID(get(), name, descriptor), name);
}

jfieldID JavaClass::field(const char* name, const char* descriptor) const {
  return found(current_env()->GetFieldID(get(), name, descriptor), name);
}

jfieldID JavaClass::static_field(const char* name, const char* descriptor) const {
  return found(current_env()->GetStaticFieldID(get(), name, descriptor), name);
}

void JavaClass::register_native(const char* name, const char* descriptor, void* function) const {
  const JNINativeMethod native{const_cast<char*>(name), const_cast<char*>(descriptor), function};
  current_env()->RegisterNatives(get(), &native, 1);
  check_java(current_env(), name);
}

void JavaClass::call(const char* name) const {
  JNIEnv* env = current_env();
  env->CallStaticVoidMethod(get(), static_method(name, "()V"));
  check_java(env, name);
}

}  // namespace deoptcheck
