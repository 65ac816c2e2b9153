#pragma once

#include <functional>
#include <vector>

#include "harness/worker/vm/java.h"
#include "results/model/kinds.h"

namespace deoptcheck {

// Tells ART's JIT what to compile, through C++ functions that Android 10's libart exports. Their
// mangled names hold their signatures, so a library in which they differ does not fit.
class JitControl {
 public:
  static bool fits(void* library);

  // `helper` is deoptcheck.driver.Art.
  JitControl(void* library, const JavaClass& helper);

  // False under -Xint, and then only walk_stack() may be called.
  bool has_jit() const { return jit_ != nullptr; }
  // Ends compilation in the background for good.
  void end_compiler_threads() const;
  void set_running(bool running) const;
  void wait_for_compiler() const;
  bool has_code(JNIEnv* env, jmethodID method) const;
  // The header of the method's OSR code, or null.
  const void* osr_code(JNIEnv* env, jmethodID method) const;
  // Does nothing if the code is there, while tracing is on, or before the class is initialized.
  void compile(JNIEnv* env, jmethodID method, Tier tier) const;
  bool enters_compiled_code(JNIEnv* env, jmethodID method) const;
  void enter_interpreter(JNIEnv* env, jmethodID method) const;

  // The calling thread's frames, innermost first, with those of the runtime among them.
  struct Frame {
    jmethodID method;
    bool is_interpreted;
    const void* code;  // its header
  };
  std::vector<Frame> walk_stack(JNIEnv* env) const;

 private:
  void with_mutator_lock(JNIEnv* env, const std::function<void()>& action) const;
  void* code_cache() const { return static_cast<void**>(jit_)[1]; }

  void* library_;
  void* jit_;
  jclass helper_;
  jmethodID locked_call_;
};

}  // namespace deoptcheck
