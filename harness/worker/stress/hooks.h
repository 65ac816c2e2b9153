#pragma once

#include <functional>

#include "harness/model/stress.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {

// Gives the VM's boot loader the class of that name among the orders'.
void define_harness_class(JNIEnv* env, const StressOrders& orders, const std::string& name);

// The class that the hooks of stressed classes call. See DeoptcheckHooks.java.
class StressHooks {
 public:
  static constexpr const char* kClassName = "java.lang.DeoptcheckHooks";
  // The known method's.
  static constexpr int kKnownHook = -1;

  // Each is called on the program's thread, and may throw VmError.
  struct Listener {
    std::function<void(int hook)> due = [](int /*hook*/) {};
    std::function<void(int hook)> burnt = [](int /*hook*/) {};
    std::function<void(jmethodID main)> compile_ahead = [](jmethodID /*main*/) {};
  };

  // A process can have one, which must last as long as the VM.
  StressHooks(Vm& vm, const StressOrders& orders);

  // Before any of the program's threads can come to a hook.
  void set_listener(Listener listener) { listener_ = std::move(listener); }
  // After that many visits more.
  void make_due(int hook, int32_t visits);

  // Code that is compiled meanwhile polls only at `polled`. If `live` is a hook, a never-taken
  // branch stands there, which is taken at that visit.
  void shape_code(int polled, int live, int32_t visit, const std::function<void()>& compile);
  static bool is_branch(const std::string& method);

  VmMethod known_method() const;
  void call_known_method() const { type_.call("known"); }

 private:
  GlobalRef new_branch();
  void set_constants(int polled, int live) const;
  static void JNICALL on_due(JNIEnv* env, jobject harness, jint hook);
  static void JNICALL on_burnt(JNIEnv* env, jobject harness, jint hook);
  static void JNICALL on_main(JNIEnv* env, jobject harness, jobject method);

  static inline StressHooks* instance_ = nullptr;
  Vm& vm_;
  std::string branch_class_;
  JavaClass type_;
  GlobalRef left_;
  int branches_ = 0;
  Listener listener_;
};

}  // namespace deoptcheck
