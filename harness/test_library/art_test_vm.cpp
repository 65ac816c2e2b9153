#include <chrono>
#include <thread>

#include "harness/test_library/test_vm.h"
#include "harness/vms/art/worker/jit_control.h"

namespace deoptcheck {
namespace {

class ArtTestVm : public TestVm {
 public:
  explicit ArtTestVm(JNIEnv* env)
      : helper_(env, "deoptcheck/driver/Art"), layout_(env, helper_), jit_(env, helper_, layout_) {
    if (!jit_.fits())
      throw Unsupported("this ART does not export its JIT's functions: build its libarttest");
  }

  // It never fires, so it costs less than single steps.
  jvmtiEvent interpreter_event() const override { return JVMTI_EVENT_FRAME_POP; }

  void describe(JNIEnv* env, std::vector<Frame>& stack) override {
    auto next = stack.begin();
    for (const JitControl::Frame& frame : jit_.walk_stack(env)) {
      if (next == stack.end() || frame.method != layout_.address_of(env, next->method)) continue;
      next->is_compiled = !frame.is_interpreted;
      next->is_osr = next->is_compiled && has_jit() && frame.code != nullptr &&
                     frame.code == jit_.osr_code(env, next->method);
      ++next;
    }
  }

  bool has_jit() const override { return jit_.has_jit(); }

  bool compile(JNIEnv* env, jobject method, Tier tier) override {
    jmethodID id = env->FromReflectedMethod(method);
    return insist([&] {
      jit_.compile(env, id, tier);
      return jit_.enters_compiled_code(env, id);
    });
  }

  void compile_loops(JNIEnv* env, jmethodID method) override {
    insist([&] {
      jit_.compile(env, method, Tier::kOsr);
      return jit_.osr_code(env, method) != nullptr;
    });
  }

  bool has_code(JNIEnv* env, jobject method) override {
    return jit_.has_code(env, env->FromReflectedMethod(method));
  }
  bool enters_code(JNIEnv* env, jobject method) override {
    return jit_.enters_compiled_code(env, env->FromReflectedMethod(method));
  }
  void set_jit_running(JNIEnv* /*env*/, bool running) override { jit_.set_running(running); }
  void wait_for_compiler() override { jit_.wait_for_compiler(current_env()); }

 private:
  // A request is dropped while the JIT's own thread is at the same method.
  template <typename Attempt>
  static bool insist(Attempt attempt) {
    constexpr int kMostAttempts = 5000;
    for (int made = 0; made < kMostAttempts; ++made) {
      if (attempt()) return true;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return false;
  }

  JavaClass helper_;
  ArtMethodLayout layout_;
  JitControl jit_;
};

}  // namespace

std::unique_ptr<TestVm> make_art_test_vm(JNIEnv* env) { return std::make_unique<ArtTestVm>(env); }

}  // namespace deoptcheck
