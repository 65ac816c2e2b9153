#pragma once

#include <map>

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

constexpr int kC1Level = 1;
constexpr int kProfilingLevel = 3;
constexpr int kC2Level = 4;
constexpr int kMethodEntryBci = -1;

// HotSpot's own testing interface, the same on every JDK from 8.
class WhiteBox {
 public:
  explicit WhiteBox(JNIEnv* env);

  void enqueue(const VmMethod& method, int level, int bci);
  bool is_queued(const VmMethod& method);
  // C2 makes its stubs in the background, and turns itself off for good if compiling is forbidden
  // meanwhile. A compilation returns only after that.
  void wait_for_c2();
  int level_of(const VmMethod& method, bool osr);
  void deoptimize(const VmMethod& method, bool osr);
  void set_inlining(const VmMethod& method, Inlining inlining);
  void compile_in_background();
  // False if this VM cannot.
  bool mark_profiled(const VmMethod& method);
  // Its MethodData. Null if it has none, or if this VM cannot tell.
  uint64_t* profile_of(const VmMethod& method);

  // Whether the frame will be interpreted once a call returns to it. 0 is the caller's innermost.
  bool is_frame_deoptimized(int depth);

  // Nothing if the VM has no such flag.
  std::optional<bool> boolean_flag(const char* name);
  std::optional<int64_t> number_flag(const char* name);
  std::string string_flag(const char* name);  // empty if there is none
  void set_boolean_flag(const char* name, bool value);
  void set_number_flag(const char* name, int64_t value);

 private:
  jvalue call(const char* name, const char* descriptor, std::initializer_list<jvalue> args);
  jvalue flag_name(const char* name);

  JavaClass natives_;
  GlobalRef instance_;
  std::map<std::string_view, jmethodID> bound_;
  std::map<std::string_view, GlobalRef> flag_names_;
};

}  // namespace deoptcheck
