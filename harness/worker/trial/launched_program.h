#pragma once

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// A program that runs once, as under the java launcher, and takes the VM with it.
class LaunchedProgram {
 public:
  // What a trigger does on the way.
  struct Moments {
    std::function<void()> before_main = [] {};  // its class has been initialized
    std::function<void()> after_main = [] {};   // not if the program ends the VM itself
    std::function<void()> before_halt = [] {};  // on any thread
  };

  LaunchedProgram(Trial& trial, Phase phase, Variant variant,
                  const std::vector<int>& live_sites = {});
  ~LaunchedProgram();
  LaunchedProgram(const LaunchedProgram&) = delete;
  LaunchedProgram& operator=(const LaunchedProgram&) = delete;

  const CaseClasses& classes() const { return classes_; }

  // Leaves the observation as the driver's last words. Throws only CaseUnsupported and VmError.
  [[noreturn]] void run(Moments moments);

 private:
  void call_main(JNIEnv* env);
  void end_main_thread() const;
  void conclude(int status);

  Trial& trial_;
  Phase phase_;
  Scene scene_;
  CaseClasses classes_;
  std::vector<std::unique_ptr<Observer>> observers_;
  Moments moments_;
  Stopwatch clock_;
  // Another thread may halt the VM while main ends.
  std::recursive_mutex mutex_;
  GlobalRef thrown_;
  bool has_halted_ = false;
};

}  // namespace deoptcheck
