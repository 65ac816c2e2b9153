#pragma once

#include "harness/worker/trial/case_classes.h"
#include "harness/worker/trial/observers/observer.h"

namespace deoptcheck {

// A case's classes, to be called many times.
class Subject {
 public:
  // With no live sites, all hooks stay.
  Subject(Driver& driver, const Body& body, const CaseIndex& index, Variant variant,
          const std::vector<int>& live_sites);

  const CaseClasses& classes() const { return classes_; }

  // `on_return` comes as soon as the body has ended, before any Java code of the harness runs.
  // Throws CaseUnsupported.
  SeenOutcome call(int arguments, bool may_be_quiet, const std::function<void()>& on_return);

 private:
  void find_target(JNIEnv* env);
  void end_program(const Call& call) const;

  Scene scene_;
  CaseClasses classes_;
  std::vector<std::unique_ptr<Observer>> observers_;
  Signature signature_;
  GlobalRef holder_;
  jmethodID target_ = nullptr;
  std::set<int> called_with_;
  bool was_quiet_ = false;
};

}  // namespace deoptcheck
