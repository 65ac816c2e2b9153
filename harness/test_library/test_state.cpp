#include "harness/test_library/test_state.h"

#include <dlfcn.h>

#include <span>

#include "harness/model/worker_files.h"
#include "harness/vms/art/common/art_files.h"

namespace deoptcheck {
namespace {

// A VM enables no event that has no callback.
void JNICALL ignore_entry(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/,
                          jmethodID /*method*/) {}

std::unique_ptr<TestVm> test_vm_of(JNIEnv* env) {
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(env->functions->GetVersion), &library);
  if (library.dli_fname == nullptr || !is_libart(library.dli_fname)) {
    return make_hotspot_test_vm(env);
  }
  return make_art_test_vm(env);
}

}  // namespace

TestState& TestState::of(JNIEnv* env) {
  // Never destroyed, since daemon threads outlive main.
  static TestState& state = *new TestState(env);
  return state;
}

TestState::TestState(JNIEnv* env) : vm_(test_vm_of(env)) {
  JavaVM* vm = nullptr;
  env->GetJavaVM(&vm);
  if (vm->GetEnv(reinterpret_cast<void**>(&jvmti_), JVMTI_VERSION_1_2) != JNI_OK) {
    throw Unsupported("the VM has no JVMTI");
  }
}

void TestState::set_all_deoptimized(bool deoptimized) {
  const jvmtiEvent event = vm_->interpreter_event();
  jvmtiCapabilities wanted{};
  wanted.can_generate_frame_pop_events = event == JVMTI_EVENT_FRAME_POP ? 1 : 0;
  wanted.can_generate_method_entry_events = event == JVMTI_EVENT_METHOD_ENTRY ? 1 : 0;
  shim::check(jvmti_->AddCapabilities(&wanted), "AddCapabilities");
  jvmtiEventCallbacks callbacks{};
  callbacks.MethodEntry = ignore_entry;
  // No more than an older VM knows of.
  const jint size = offsetof(jvmtiEventCallbacks, MethodExit);
  shim::check(jvmti_->SetEventCallbacks(&callbacks, size), "SetEventCallbacks");
  is_all_deoptimized_ = deoptimized;
  shim::check(
      jvmti_->SetEventNotificationMode(deoptimized ? JVMTI_ENABLE : JVMTI_DISABLE, event, nullptr),
      "SetEventNotificationMode");
}

void TestState::ensure_compiled(JNIEnv* env, jobject method, Tier tier) {
  if (!has_jit()) return;
  jmethodID id = env->FromReflectedMethod(method);
  jclass holder = nullptr;
  shim::check(jvmti_->GetMethodDeclaringClass(id, &holder), "GetMethodDeclaringClass");
  // Looking for any method initializes the class, without which it is not compiled.
  env->GetStaticMethodID(holder, "<clinit>", "()V");
  env->ExceptionClear();
  if (!vm_->compile(env, method, tier)) {
    throw VmError("the JIT does not compile " + name_of_method(id));
  }
}

jobject TestState::method_named(JNIEnv* env, jclass type, jstring name) {
  constexpr jint kStatic = 0x8;
  const std::string wanted = utf8_of(env, name);
  env->GetStaticMethodID(type, "<clinit>", "()V");
  env->ExceptionClear();
  jint count = 0;
  shim::JvmtiMemory<jmethodID> methods(jvmti_);
  shim::check(jvmti_->GetClassMethods(type, &count, methods.out()), "GetClassMethods");
  for (jmethodID id : std::span(methods.get(), count)) {
    if (name_of_method(id) != wanted) continue;
    jint modifiers = 0;
    shim::check(jvmti_->GetMethodModifiers(id, &modifiers), "GetMethodModifiers");
    jobject reflected = env->ToReflectedMethod(type, id, (modifiers & kStatic) != 0 ? 1 : 0);
    check_java(env, "finding " + wanted);
    return reflected;
  }
  throw VmError("the class has no method " + wanted);
}

TestVm::Frame TestState::frame_at(JNIEnv* env, jint depth) {
  const std::vector<TestVm::Frame> frames = stack(env);
  if (depth < 0 || depth >= std::ssize(frames)) {
    throw VmError(fmt::format("the stack has no frame at depth {}", depth));
  }
  return frames[depth];
}

std::optional<TestVm::Frame> TestState::frame_named(JNIEnv* env, jstring name) {
  const std::string wanted = utf8_of(env, name);
  for (const TestVm::Frame& frame : stack(env)) {
    if (name_of_method(frame.method) == wanted) return frame;
  }
  return std::nullopt;
}

std::optional<TestVm::Frame> TestState::frame_of(JNIEnv* env, jobject method) {
  jmethodID wanted = env->FromReflectedMethod(method);
  for (const TestVm::Frame& frame : stack(env)) {
    if (frame.method == wanted) return frame;
  }
  return std::nullopt;
}

std::vector<TestVm::Frame> TestState::stack(JNIEnv* env) {
  jint count = 0;
  shim::check(jvmti_->GetFrameCount(nullptr, &count), "GetFrameCount");
  std::vector<jvmtiFrameInfo> infos(count);
  shim::check(jvmti_->GetStackTrace(nullptr, 0, count, infos.data(), &count), "GetStackTrace");
  std::vector<TestVm::Frame> frames;
  frames.reserve(infos.size());
  for (const jvmtiFrameInfo& info : infos) frames.push_back({info.method});
  if (vm_->has_jit()) vm_->describe(env, frames);
  return frames;
}

std::string TestState::name_of_method(jmethodID method) {
  shim::JvmtiMemory<char> name(jvmti_);
  shim::check(jvmti_->GetMethodName(method, name.out(), nullptr, nullptr), "GetMethodName");
  return name.text();
}

}  // namespace deoptcheck
