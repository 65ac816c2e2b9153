#pragma once

#include <functional>

#include "harness/vm/java.h"
#include "results/kinds.h"

namespace deoptcheck {

// Tells ART's JIT what to compile, through C++ functions that Android 10's libart exports. Their
// mangled names hold their signatures, so a library in which they differ does not fit.
class JitControl {
 public:
  static bool fits(void* library);

  // Stops compilation in the background. `helper` is deoptcheck.driver.Art.
  JitControl(void* library, const JavaClass& helper);

  // False under -Xint, and then nothing else may be called.
  bool has_jit() const { return jit_ != nullptr; }
  // Does nothing if the code is there, while tracing is on, or before the class is initialized.
  void compile(JNIEnv* env, jmethodID method, Tier tier) const;
  bool enters_compiled_code(JNIEnv* env, jmethodID method) const;
  void enter_interpreter(JNIEnv* env, jmethodID method) const;

 private:
  void with_mutator_lock(JNIEnv* env, const std::function<void()>& action) const;

  void* library_;
  void* jit_;
  jclass helper_;
  jmethodID locked_call_;
};

}  // namespace deoptcheck
