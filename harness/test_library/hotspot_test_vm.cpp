#include <cstdlib>
#include <mutex>

#include "harness/model/worker_files.h"
#include "harness/test_library/test_vm.h"
#include "harness/vms/hotspot/worker/white_box.h"

namespace deoptcheck {
namespace {

// The stack walker that tells frame modes is private to java.lang, which JNI does not mind.
jobjectArray live_frames(JNIEnv* env) {
  if (env->FindClass("java/lang/LiveStackFrameInfo") == nullptr) {
    env->ExceptionClear();
    throw Unsupported("before JDK 9, HotSpot does not tell whether a frame is compiled");
  }
  const auto checked = [env](jobject result) {
    check_java(env, "walking the stack");
    return result;
  };
  const JavaClass option(env, "java/lang/StackWalker$Option");
  const JavaClass set(env, "java/util/Collections");
  const JavaClass live(env, "java/lang/LiveStackFrame");
  const JavaClass stream(env, "java/util/stream/Stream");
  jobject show_hidden = env->GetStaticObjectField(
      option.get(), option.static_field("SHOW_HIDDEN_FRAMES", "Ljava/lang/StackWalker$Option;"));
  jobject options = checked(env->CallStaticObjectMethod(
      set.get(), set.static_method("singleton", "(Ljava/lang/Object;)Ljava/util/Set;"),
      show_hidden));
  jobject walker = checked(env->CallStaticObjectMethod(
      live.get(), live.static_method("getStackWalker", "(Ljava/util/Set;)Ljava/lang/StackWalker;"),
      options));
  jobject builder = checked(env->CallStaticObjectMethod(
      stream.get(), stream.static_method("builder", "()Ljava/util/stream/Stream$Builder;")));
  env->CallVoidMethod(
      walker,
      JavaClass(env, "java/lang/StackWalker").method("forEach", "(Ljava/util/function/Consumer;)V"),
      builder);
  check_java(env, "walking the stack");
  jobject frames =
      checked(env->CallObjectMethod(builder, JavaClass(env, "java/util/stream/Stream$Builder")
                                                 .method("build", "()Ljava/util/stream/Stream;")));
  return static_cast<jobjectArray>(
      checked(env->CallObjectMethod(frames, stream.method("toArray", "()[Ljava/lang/Object;"))));
}

// A WhiteBox belongs to one thread, so each call makes its own.
class HotSpotTestVm : public TestVm {
 public:
  explicit HotSpotTestVm(JNIEnv* env) {
    WhiteBox white_box(env);
    has_jit_ = white_box.boolean_flag("UseCompiler").value_or(false);
    has_c1_ = white_box.boolean_flag("TieredCompilation").value_or(false);
    has_c2_ = !has_c1_ || white_box.number_flag("TieredStopAtLevel") >= kC2Level;
  }

  jvmtiEvent interpreter_event() const override { return JVMTI_EVENT_METHOD_ENTRY; }

  void describe(JNIEnv* env, std::vector<Frame>& stack) override {
    constexpr jint kCompiledMode = 2;
    const LocalFrame outer(env);
    jobjectArray frames = live_frames(env);
    WhiteBox white_box(env);
    jfieldID mode = JavaClass(env, "java/lang/LiveStackFrameInfo").field("mode", "I");
    const size_t count = std::min<size_t>(stack.size(), env->GetArrayLength(frames));
    for (size_t i = 0; i < count; ++i) {
      const LocalFrame inner(env);
      jobject frame = env->GetObjectArrayElement(frames, static_cast<jsize>(i));
      stack[i].is_compiled = env->GetIntField(frame, mode) == kCompiledMode &&
                             !white_box.is_frame_deoptimized(static_cast<int>(i));
      // HotSpot does not say which of a method's codes a frame runs.
      stack[i].is_osr = stack[i].is_compiled;
    }
  }

  bool has_jit() const override { return has_jit_; }

  bool compile(JNIEnv* env, jobject method, Tier tier) override {
    const bool wants_c1 = tier == Tier::kBaseline || std::getenv(kUseBaselineVariable) != nullptr;
    const int level = (wants_c1 && has_c1_) || !has_c2_ ? kC1Level : kC2Level;
    WhiteBox white_box(env);
    const VmMethod wanted{nullptr, GlobalRef(env, method)};
    const std::lock_guard lock(mutex_);
    if (!is_running_) white_box.set_boolean_flag("UseCompiler", true);
    white_box.enqueue(wanted, level, kMethodEntryBci);
    if (!is_running_) white_box.set_boolean_flag("UseCompiler", false);
    return white_box.level_of(wanted, false) > 0;
  }

  // A loop that goes on is compiled without being asked.
  void compile_loops(JNIEnv* /*env*/, jmethodID /*method*/) override {}

  bool has_code(JNIEnv* env, jobject method) override {
    return enters_code(env, method) ||
           WhiteBox(env).level_of({nullptr, GlobalRef(env, method)}, true) > 0;
  }
  bool enters_code(JNIEnv* env, jobject method) override {
    return WhiteBox(env).level_of({nullptr, GlobalRef(env, method)}, false) > 0;
  }

  void set_jit_running(JNIEnv* env, bool running) override {
    const std::lock_guard lock(mutex_);
    WhiteBox white_box(env);
    if (!running && has_c2_ && is_running_) white_box.wait_for_c2();
    white_box.set_boolean_flag("UseCompiler", running);
    is_running_ = running;
  }

  // The VM runs with -Xbatch, so no compilation is ever pending.
  void wait_for_compiler() override {}

 private:
  bool has_jit_ = false;
  bool has_c1_ = false;
  bool has_c2_ = false;
  std::mutex mutex_;
  bool is_running_ = true;
};

}  // namespace

std::unique_ptr<TestVm> make_hotspot_test_vm(JNIEnv* env) {
  return std::make_unique<HotSpotTestVm>(env);
}

}  // namespace deoptcheck
