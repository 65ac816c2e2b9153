#include "harness/worker/trial/surroundings.h"

namespace deoptcheck {
namespace {

void JNICALL open_field(JNIEnv* env, jclass /*statics*/, jobject field) {
  if (auto* checks_off = env->GetFieldID(env->GetObjectClass(field), "override", "Z")) {
    env->SetBooleanField(field, checks_off, JNI_TRUE);
  }
}

void call_void(const JavaClass& type, jmethodID method, const char* doing) {
  JNIEnv* env = current_env();
  env->CallStaticVoidMethod(type.get(), method);
  check_java(env, doing);
}

jobjectArray call_for_array(const JavaClass& type, jmethodID method, const char* doing) {
  JNIEnv* env = current_env();
  auto* array = static_cast<jobjectArray>(env->CallStaticObjectMethod(type.get(), method));
  check_java(env, doing);
  return array;
}

}  // namespace

Surroundings::Surroundings(Capture& out, Capture& err)
    : out_(out),
      err_(err),
      program_(current_env(), "deoptcheck/driver/Program"),
      uncaught_(current_env(), "deoptcheck/driver/Uncaught"),
      threads_(current_env(), "deoptcheck/driver/OtherThreads"),
      statics_(current_env(), "deoptcheck/driver/Statics"),
      begin_(program_.static_method("begin", "()V")),
      end_(program_.static_method("end", "()V")),
      is_eventful_(program_.static_field("isEventful", "Z")),
      exited_(program_.static_field("exited", "Z")),
      take_uncaught_(uncaught_.static_method("take", "()[Ljava/lang/Throwable;")),
      version_(statics_.static_field("version", "I")),
      restore_(statics_.static_method("restore", "()V")) {
  statics_.register_native("open", "(Ljava/lang/reflect/Field;)V",
                           reinterpret_cast<void*>(open_field));
}

void Surroundings::begin_call() const { call_void(program_, begin_, "starting the call"); }
void Surroundings::end_call() const { call_void(program_, end_, "ending the call"); }

bool Surroundings::is_eventful() const {
  return current_env()->GetStaticBooleanField(program_.get(), is_eventful_) == JNI_TRUE;
}

std::optional<int> Surroundings::exit_status() const {
  JNIEnv* env = current_env();
  if (env->GetStaticBooleanField(program_.get(), exited_) == JNI_FALSE) return std::nullopt;
  return env->GetStaticIntField(program_.get(), program_.static_field("exitStatus", "I"));
}

void Surroundings::dispatch(jthrowable thrown) const {
  JNIEnv* env = current_env();
  env->CallStaticVoidMethod(
      uncaught_.get(), uncaught_.static_method("dispatch", "(Ljava/lang/Throwable;)V"), thrown);
  // The VM too passes over what a handler throws.
  env->ExceptionClear();
}

jobjectArray Surroundings::take_uncaught() const {
  return call_for_array(uncaught_, take_uncaught_, "listing uncaught exceptions");
}

bool Surroundings::join_other_threads() const {
  JNIEnv* env = current_env();
  const jboolean ended =
      env->CallStaticBooleanMethod(threads_.get(), threads_.static_method("join", "()Z"));
  check_java(env, "waiting for the program's threads");
  return ended == JNI_TRUE;
}

int Surroundings::other_threads() const {
  JNIEnv* env = current_env();
  const jint count =
      env->CallStaticIntMethod(threads_.get(), threads_.static_method("count", "()I"));
  return take_exception(env) != nullptr ? 1 : count;
}

int Surroundings::statics_version() const {
  return current_env()->GetStaticIntField(statics_.get(), version_);
}

jobjectArray Surroundings::classes_with_statics() const {
  return call_for_array(statics_, statics_.static_method("savedClasses", "()[Ljava/lang/Class;"),
                        "listing static fields");
}

void Surroundings::restore_statics() const {
  if (statics_version() != 0) call_void(statics_, restore_, "restoring static fields");
}

}  // namespace deoptcheck
