#pragma once

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// Puts a never-taken branch at one site of the fused variant, and has it taken. See Fuses.java.
class Fuses {
 public:
  Fuses(Vm& vm, const std::string& runtime_jar);

  // What is compiled meanwhile has the branch. The interpreter never has.
  void with_branch_at(int site, const std::function<void()>& compile);
  // From now on, the interpreter has it too for that time.
  void reach_interpreter();
  // The branch is taken at that visit of compiled code, counted from 1. With 0 it never is.
  void light(int32_t visit) const;
  // Since light(0).
  int32_t visits() const;

 private:
  GlobalRef new_branch();
  void make_live(int site, jobject branch) const;

  Vm& vm_;
  JavaClass fuses_;
  GlobalRef runtime_jar_;
  jfieldID left_;
};

}  // namespace deoptcheck
