#pragma once

#include <atomic>
#include <optional>

#include "harness/test_library/test_vm.h"

namespace deoptcheck {

// What the natives of ART's tests do, on either VM. There is one, made when a test first asks.
class TestState {
 public:
  static TestState& of(JNIEnv* env);

  TestVm& vm() { return *vm_; }
  // Not while everything is deoptimized, as in ART.
  bool has_jit() const { return vm_->has_jit() && !is_all_deoptimized_; }
  void set_all_deoptimized(bool deoptimized);

  void ensure_compiled(JNIEnv* env, jobject method, Tier tier);
  // The class's first method of that name, which is initialized. Throws VmError.
  jobject method_named(JNIEnv* env, jclass type, jstring name);

  // 0 is the native method itself. Throws VmError if the stack is not as deep.
  TestVm::Frame frame_at(JNIEnv* env, jint depth);
  // The innermost frame of a method of that name, or of that method.
  std::optional<TestVm::Frame> frame_named(JNIEnv* env, jstring name);
  std::optional<TestVm::Frame> frame_of(JNIEnv* env, jobject method);

  std::atomic<bool> asserts_frames{true};

 private:
  explicit TestState(JNIEnv* env);

  std::vector<TestVm::Frame> stack(JNIEnv* env);
  std::string name_of_method(jmethodID method);

  jvmtiEnv* jvmti_ = nullptr;
  std::unique_ptr<TestVm> vm_;
  std::atomic<bool> is_all_deoptimized_{false};
};

}  // namespace deoptcheck
