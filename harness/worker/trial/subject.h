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
  // The body has been called twice, since the first call's state is put back, and is not called
  // again.
  SeenOutcome call(const OtherCall& other);

 private:
  // A method that is called, and those who watch its calls.
  struct Callee {
    Callee(const Body& body, const Manifest& manifest, Surroundings& surroundings);

    Scene scene;
    std::vector<std::unique_ptr<Observer>> observers;
    Signature signature;
    bool has_receiver = false;
    GlobalRef holder;
    jmethodID id = nullptr;
  };
  struct OtherCallee {
    Body body;
    std::optional<Callee> callee = {};
  };

  SeenOutcome call(Callee& callee, int arguments, bool may_be_quiet,
                   const std::function<void()>& on_return);
  void find_caller(JNIEnv* env);
  OtherCallee& find_other(const std::string& name);
  void end_program(const Call& call) const;

  const CaseIndex& index_;
  Surroundings& surroundings_;
  HeapReserve& heap_;
  CaseClasses classes_;
  Callee caller_;
  std::map<std::string, OtherCallee> others_;
  std::set<int> called_with_;

  bool was_quiet_ = false;
};

}  // namespace deoptcheck
