#pragma once

#include "harness/worker/inspect/frame_watch.h"
#include "harness/worker/triggers/debugger/other_thread.h"

namespace deoptcheck {

// What a debugger does, through JVMTI, to a thread that stands in a hook.
enum class DebugAction {
  kRead,  // the locals, the receiver and the monitors
  kWalkHeap,
  kStep,
  kPopHook,  // which makes the frame call it again
  kBreak,
  kRedefine,
  // These change what the call does.
  kSetLocal,
  kPopFrame,
  kReturnEarly,
};

constexpr bool changes_call(DebugAction action) { return action >= DebugAction::kSetLocal; }

struct Probe {
  Visit visit;
  DebugAction action = DebugAction::kRead;
  bool is_from_other_thread = false;
  bool is_on_virtual_thread = false;
  uint64_t choice = 0;   // of the local to set, or the steps to take
  bool steps_on = true;  // otherwise it ends at its first stop
};

// As in "with a debugger that, from another thread, pops the frame of Main.f(I)I at bci 4".
std::string describe(const Probe& probe, const CaseIndex& index);

// The worker's one environment with a debugger's capabilities, as far as the VM offers them.
jvmtiEnv* debugger_environment(Debugging debugging);

GlobalRef current_thread(jvmtiEnv* jvmti);

// Asks for the monitors of a thread that goes on running, and for its roots or a step.
void disturb_running(jvmtiEnv* jvmti, jthread thread, uint64_t choice);

// Carries out one probe in each call.
class Debugger {
 public:
  Debugger(Trial& trial, FrameWatch& watch);
  ~Debugger();
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;

  bool can(DebugAction action) const;

  // Before a call, on the thread that will make it.
  void arm(const Probe& probe);
  // After it: what the debugger was told, or nothing if it was not reached or was refused.
  std::optional<Reading> finish();

 private:
  void act_in_hook();
  void as_actor(const std::function<void()>& work);
  void redefine();
  void set_event(jvmtiEvent event, bool is_on) const;
  void step_to(jmethodID method, jlocation location);
  void return_early(jmethodID method);
  void need(jvmtiError error) { was_refused_ |= error != JVMTI_ERROR_NONE; }
  static void JNICALL on_step(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jmethodID method,
                              jlocation location);
  static void JNICALL on_breakpoint(jvmtiEnv* jvmti, JNIEnv* env, jthread thread, jmethodID method,
                                    jlocation location);

  static inline Debugger* instance_ = nullptr;
  Trial& trial_;
  FrameWatch& watch_;
  jvmtiEnv* jvmti_;
  jvmtiCapabilities held_{};
  OtherThread other_;
  Probe probe_;
  std::thread::id caller_;
  GlobalRef thread_;
  std::optional<Reading> told_;
  bool was_refused_ = false;
  jvmtiFrameInfo own_frame_{};
  int steps_left_ = 0;
  bool has_breakpoint_ = false;
};

}  // namespace deoptcheck
