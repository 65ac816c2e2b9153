#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// Brings the methods of a program that runs only once to the run's tier, while it runs.
class PassCompiler {
 public:
  PassCompiler(Trial& trial, Variant variant) : trial_(trial), variant_(variant) {}

  // A method that is called once, as main is, must have its code before that.
  void compile_ahead(const CaseClasses& classes);
  bool was_compiled_ahead(const MethodInfo& info) const { return ahead_.contains(&info); }

  // The innermost of the case's methods on this thread's stack.
  const MethodInfo* meet_current_method();
  enum class Code { kOld, kNew, kRefused };
  // Of a method that has been met.
  Code ensure_code(const MethodInfo& info);
  // A deoptimization may have cost methods their code.
  void doubt_code() { has_code_.clear(); }
  // Drops the method's code, so that its next code is made from a profile.
  void start_profiling(const MethodInfo& info);

 private:
  void meet(const MethodInfo& info, jmethodID id);

  Trial& trial_;
  Variant variant_;
  std::map<const MethodInfo*, std::optional<VmMethod>> met_;
  std::set<const MethodInfo*> ahead_;
  std::set<const MethodInfo*> has_code_;
};

}  // namespace deoptcheck
