#pragma once

#include "harness/worker/trial/case_index.h"
#include "harness/worker/trial/driver.h"

namespace deoptcheck {

// A case's classes, in a class loader of their own.
class Subject {
 public:
  // With no live sites, all hooks stay.
  Subject(Driver& driver, const Request& request, const CaseIndex& index, Variant variant,
          const std::vector<int>& live_sites);
  ~Subject();
  Subject(const Subject&) = delete;
  Subject& operator=(const Subject&) = delete;

  Variant variant() const { return variant_; }

  // `on_return` comes as soon as the body has ended, before any Java code of the harness runs.
  SeenOutcome call(const std::vector<Value>& args, const std::function<void()>& on_return);

  // The case's methods in the classes that have been linked.
  std::vector<std::pair<const MethodInfo*, jmethodID>> loaded_methods() const;

 private:
  void find_target();
  void describe_exception(jthrowable thrown, SeenOutcome& seen);

  Driver& driver_;
  JNIEnv* env_;
  const Request& request_;
  const CaseIndex& index_;
  Variant variant_;
  Signature signature_;
  JavaClass loader_class_;
  GlobalRef loader_;
  GlobalRef holder_;
  jmethodID target_ = nullptr;
  bool was_called_ = false;
  // Spelling a result out costs more than most calls, and it is nearly always the same.
  std::optional<Value> last_result_;
  std::string last_text_;
  GlobalRef last_exception_class_;
  SeenOutcome last_exception_;
};

}  // namespace deoptcheck
