#include "harness/vms/hotspot/worker/white_box.h"

#include <cstring>

namespace deoptcheck {

WhiteBox::WhiteBox(JNIEnv* env) : natives_(env, "deoptcheck/driver/WhiteBoxNatives") {
  const LocalFrame frame(env);
  for (const char* name :
       {"deoptcheck/Java/jdk/test/whitebox/WhiteBox", "deoptcheck/Java/sun/hotspot/WhiteBox"}) {
    const JavaClass type(env, name);
    env->CallStaticVoidMethod(type.get(), type.static_method("registerNatives", "()V"));
    if (take_exception(env) != nullptr) continue;
    instance_ = GlobalRef(env, env->AllocObject(type.get()));
    return;
  }
  throw VmError("this VM has no WhiteBox interface");
}

bool WhiteBox::is_queued(const VmMethod& method) {
  return call("isMethodQueuedForCompilation", "(Ljava/lang/reflect/Executable;)Z",
              {{.l = method.reflected.get()}})
             .z == JNI_TRUE;
}

void WhiteBox::enqueue(const VmMethod& method, int level, int bci) {
  call("enqueueMethodForCompilation", "(Ljava/lang/reflect/Executable;II)Z",
       {{.l = method.reflected.get()}, {.i = level}, {.i = bci}});
}

void WhiteBox::wait_for_c2() {
  const JavaClass probes(current_env(), "deoptcheck/driver/Probes");
  enqueue(compilable_method(current_env(), probes.static_method("nothing", "()V")).value(),
          kC2Level, kMethodEntryBci);
}

int WhiteBox::level_of(const VmMethod& method, bool osr) {
  return call("getMethodCompilationLevel", "(Ljava/lang/reflect/Executable;Z)I",
              {{.l = method.reflected.get()}, {.z = static_cast<jboolean>(osr)}})
      .i;
}

void WhiteBox::deoptimize(const VmMethod& method, bool osr) {
  call("deoptimizeMethod", "(Ljava/lang/reflect/Executable;Z)I",
       {{.l = method.reflected.get()}, {.z = static_cast<jboolean>(osr)}});
}

void WhiteBox::set_inlining(const VmMethod& method, Inlining inlining) {
  call(inlining == Inlining::kNever ? "testSetDontInlineMethod" : "testSetForceInlineMethod",
       "(Ljava/lang/reflect/Executable;Z)Z", {{.l = method.reflected.get()}, {.z = JNI_TRUE}});
}

void WhiteBox::compile_in_background() {
  set_boolean_flag("BackgroundCompilation", true);
  try {
    call("addCompilerDirective", "(Ljava/lang/String;)I",
         {flag_name(R"([{match: "*.*", BackgroundCompilation: true}])")});
  } catch (const VmError&) {
    // JDK 8 has no directives, and heeds the flag.
  }
}

bool WhiteBox::mark_profiled(const VmMethod& method) {
  try {
    call("markMethodProfiled", "(Ljava/lang/reflect/Executable;)V",
         {{.l = method.reflected.get()}});
    return true;
  } catch (const VmError&) {
    return false;
  }
}

uint64_t* WhiteBox::profile_of(const VmMethod& method) {
  try {
    const jlong address =
        call("getMethodData", "(Ljava/lang/reflect/Executable;)J", {{.l = method.reflected.get()}})
            .j;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Java has no other way to give an address
    return sizeof(void*) == sizeof(uint64_t) ? reinterpret_cast<uint64_t*>(address) : nullptr;
  } catch (const VmError&) {
    return nullptr;
  }
}

bool WhiteBox::is_frame_deoptimized(int depth) {
  try {
    return call("isFrameDeoptimized", "(I)Z", {{.i = depth + 1}}).z == JNI_TRUE;
  } catch (const VmError&) {
    return false;
  }
}

std::optional<bool> WhiteBox::boolean_flag(const char* name) {
  const LocalFrame frame(current_env());
  jobject box =
      call("getBooleanVMFlag", "(Ljava/lang/String;)Ljava/lang/Boolean;", {flag_name(name)}).l;
  if (box == nullptr) return std::nullopt;
  return current_env()->GetBooleanField(
             box, JavaClass(current_env(), "java/lang/Boolean").field("value", "Z")) != 0;
}

std::optional<int64_t> WhiteBox::number_flag(const char* name) {
  const LocalFrame frame(current_env());
  jobject box = call("getIntxVMFlag", "(Ljava/lang/String;)Ljava/lang/Long;", {flag_name(name)}).l;
  if (box == nullptr) return std::nullopt;
  return current_env()->GetLongField(
      box, JavaClass(current_env(), "java/lang/Long").field("value", "J"));
}

std::string WhiteBox::string_flag(const char* name) {
  const LocalFrame frame(current_env());
  jobject text =
      call("getStringVMFlag", "(Ljava/lang/String;)Ljava/lang/String;", {flag_name(name)}).l;
  return text == nullptr ? "" : utf8_of(current_env(), static_cast<jstring>(text));
}

void WhiteBox::set_boolean_flag(const char* name, bool value) {
  call("setBooleanVMFlag", "(Ljava/lang/String;Z)V",
       {flag_name(name), {.z = static_cast<jboolean>(value)}});
}

void WhiteBox::set_number_flag(const char* name, int64_t value) {
  call("setIntxVMFlag", "(Ljava/lang/String;J)V", {flag_name(name), {.j = value}});
}

jvalue WhiteBox::flag_name(const char* name) {
  GlobalRef& text = flag_names_[name];
  if (text.get() == nullptr) {
    const LocalFrame frame(current_env());
    text = GlobalRef(current_env(), current_env()->NewStringUTF(name));
  }
  return {.l = text.get()};
}

jvalue WhiteBox::call(const char* name, const char* descriptor,
                      std::initializer_list<jvalue> args) {
  const auto invoke = [&](jmethodID id) -> jvalue {
    switch (std::strchr(descriptor, ')')[1]) {
      case 'V':
        current_env()->CallVoidMethodA(instance_.get(), id, args.begin());
        return {};
      case 'Z':
        return {.z = current_env()->CallBooleanMethodA(instance_.get(), id, args.begin())};
      case 'I':
        return {.i = current_env()->CallIntMethodA(instance_.get(), id, args.begin())};
      case 'J':
        return {.j = current_env()->CallLongMethodA(instance_.get(), id, args.begin())};
      default:
        return {.l = current_env()->CallObjectMethodA(instance_.get(), id, args.begin())};
    }
  };

  jmethodID& id = bound_[name];
  if (id == nullptr) {
    // Only a call can tell which of the two names this VM has bound.
    id = current_env()->GetMethodID(natives_.get(), (std::string(name) + '0').c_str(), descriptor);
    const jvalue result = id != nullptr ? invoke(id) : jvalue{};
    if (take_exception(current_env()) == nullptr) return result;
    id = natives_.method(name, descriptor);
  }
  const jvalue result = invoke(id);
  check_java(current_env(), name);
  return result;
}

}  // namespace deoptcheck
