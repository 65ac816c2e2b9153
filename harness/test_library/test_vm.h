#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include "harness/worker/vm/java.h"
#include "results/model/kinds.h"

namespace deoptcheck {

// The VM cannot do what the test asks, so the test is skipped.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What the natives of ART's tests need of the VM that has loaded them. Any thread may call it.
class TestVm {
 public:
  virtual ~TestVm() = default;

  struct Frame {
    jmethodID method = nullptr;
    bool is_compiled = false;
    bool is_osr = false;
  };

  // Enabling it sends every frame into the interpreter.
  virtual jvmtiEvent interpreter_event() const = 0;
  // Fills in the frames of the calling thread's stack, innermost first.
  virtual void describe(JNIEnv* env, std::vector<Frame>& stack) = 0;

  // If it is false, none of the rest is called.
  virtual bool has_jit() const = 0;
  // Waits for the code. False if there is none.
  virtual bool compile(JNIEnv* env, jobject method, Tier tier) = 0;
  virtual void compile_loops(JNIEnv* env, jmethodID method) = 0;
  virtual bool has_code(JNIEnv* env, jobject method) = 0;
  virtual bool enters_code(JNIEnv* env, jobject method) = 0;
  virtual void set_jit_running(JNIEnv* env, bool running) = 0;
  virtual void wait_for_compiler() = 0;
};

std::unique_ptr<TestVm> make_hotspot_test_vm(JNIEnv* env);
std::unique_ptr<TestVm> make_art_test_vm(JNIEnv* env);

}  // namespace deoptcheck
