#pragma once

#include <functional>
#include <vector>

#include "harness/vms/art/worker/art_method_layout.h"
#include "results/model/kinds.h"

namespace deoptcheck {

// Tells ART's JIT what to compile, through C++ functions that libart exports for its own tests.
// Their mangled names hold their signatures, so a library in which they differ does not fit.
class JitControl {
 public:
  // `helper` is deoptcheck.driver.Art.
  JitControl(JNIEnv* env, const JavaClass& helper, ArtMethodLayout& layout);

  // If not, nothing else may be called.
  bool fits() const;
  // False under -Xint, and then only walk_stack() may be called.
  bool has_jit() const { return jit_ != nullptr; }
  // Ends compilation in the background for good.
  void end_compiler_threads(JNIEnv* env);
  void set_running(bool running) const;
  void wait_for_compiler(JNIEnv* env) const;
  bool has_code(JNIEnv* env, jmethodID method) const;
  // The header of the method's OSR code, or null.
  const void* osr_code(JNIEnv* env, jmethodID method) const;
  // Does nothing if the code is there, while tracing is on, or before the class is initialized.
  void compile(JNIEnv* env, jmethodID method, Tier tier) const;
  bool enters_compiled_code(JNIEnv* env, jmethodID method) const;
  void enter_interpreter(JNIEnv* env, jmethodID method) const;

  // The calling thread's frames, innermost first, with those of the runtime among them.
  struct Frame {
    const void* method;  // its ArtMethod
    bool is_interpreted;
    const void* code;  // its header
  };
  std::vector<Frame> walk_stack(JNIEnv* env) const;

 private:
  template <typename Result, typename... Arguments>
  Result call(const char* symbol, Arguments... arguments) const;
  bool has(const char* symbol) const { return symbols_.contains(symbol); }
  void with_mutator_lock(JNIEnv* env, const std::function<void()>& action) const;
  void* code_cache() const { return static_cast<void**>(jit_)[1]; }
  void*& thread_pool() const { return static_cast<void**>(jit_)[3]; }

  std::unordered_map<std::string, void*> symbols_;
  ArtMethodLayout& layout_;
  bool knows_threads_;
  void* jit_ = nullptr;
  bool has_idle_pool_ = false;
  void* interpreter_entry_;
  jclass helper_;
  jmethodID locked_call_;
};

}  // namespace deoptcheck
