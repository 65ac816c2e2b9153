#pragma once

#include "harness/worker/trial/case_index.h"
#include "harness/worker/trial/driver.h"

namespace deoptcheck {

// One variant of a case's classes. Where the VM was started with the case on its class path, its
// own loader loads them, which can be done once. Otherwise they get a loader of their own.
class CaseClasses {
 public:
  // With no live sites, all hooks stay.
  CaseClasses(Driver& driver, const Body& body, const CaseIndex& index, Variant variant,
              const std::vector<int>& live_sites);
  ~CaseClasses();
  CaseClasses(const CaseClasses&) = delete;
  CaseClasses& operator=(const CaseClasses&) = delete;

  Variant variant() const { return variant_; }

  // Null, with an exception pending, if it does not load.
  jclass load(const std::string& name) const;
  // Lets a compiler take the class for one that the main class has used.
  void link(const char* name) const;
  // Those of the case's own that have been initialized, as local references.
  std::vector<jclass> initialized() const;
  // The case's methods in the classes that have been linked.
  std::vector<std::pair<const MethodInfo*, jmethodID>> loaded_methods() const;
  std::vector<std::pair<const MethodInfo*, jmethodID>> initialized_methods() const;

 private:
  std::vector<jclass> defined() const;
  std::vector<std::pair<const MethodInfo*, jmethodID>> methods_of(
      const std::vector<jclass>& types) const;

  const CaseIndex& index_;
  Variant variant_;
  bool has_own_loader_;
  JavaClass loader_class_;
  GlobalRef loader_;
};

}  // namespace deoptcheck
