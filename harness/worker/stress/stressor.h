#pragma once

#include <atomic>

#include "harness/worker/stress/class_hooking.h"
#include "harness/worker/stress/stuck_threads.h"
#include "harness/worker/stress/toggles.h"
#include "harness/worker/stress/trap_planter.h"
#include "harness/worker/trial/side_thread.h"

namespace deoptcheck {

// Deoptimizes a program on its way, in a VM that compiles as it usually would. The program's
// threads come to it at their polls, and a thread of its own covers the loops that have none.
// A process can have one, which must last as long as the VM.
class Stressor {
 public:
  struct Ties {
    ClassHooking hooking;
    std::function<void(const StressNews&)> tell;
    std::function<void()> beat = [] {};  // on its own thread, for as long as the VM lets that run
    std::function<void()> tell_of_hang = {};
  };

  // Before the program's first class is loaded.
  Stressor(Vm& vm, StressOrders orders, Ties ties, bool watches_compiler);

  Control control() const { return control_; }

  // A method that is called once, as main is, must have its code before that.
  void compile_ahead(jmethodID main);

  // Tells the last news. Nothing fires after this.
  void end();

 private:
  struct Poll {
    int64_t visits = 0;
    int32_t gap = 0;
    int toggles = 0;
    int64_t next_toggle = 0;  // by its visits, once the method is proven
  };

  template <typename Work>
  bool if_free(Work work);
  template <typename Work>
  void within(double seconds, Work work);
  void on_due(int hook);
  void on_burnt(int hook);
  void on_tick();
  void note(const std::vector<DeoptRecord>& records);
  void take_news();
  // It stands while a branch is planted, or else a toggle would be due as soon as that had code.
  double async_clock() const { return clock_.seconds() - planter_.spent_seconds(); }
  void wake(StressedMethod& method);
  void schedule(int hook, Poll& poll, const StressedMethod& method);
  bool wants_toggle(int hook, const Poll& poll, const StressedMethod& method) const;
  void toggle_at(int hook, StressedMethod& method);

  Vm& vm_;
  const StressOrders orders_;
  std::function<void()> beat_;
  std::function<void()> tell_of_hang_;
  StuckThreads stuck_;
  HookTable table_;
  Chronicle chronicle_;
  StressHooks hooks_;
  Toggles toggles_;
  TrapPlanter planter_;
  Control control_ = Control::kNotRun;
  bool toggles_at_hooks_ = false;
  bool toggles_anywhere_ = false;
  bool plants_ = false;
  Random random_;
  // Held by the one thread that is in the harness. The others go on, since it may wait for them.
  std::atomic_flag is_busy_;
  std::atomic<bool> is_ticking_ = false;
  std::unordered_map<int, Poll> polls_;
  Stopwatch clock_;
  Stopwatch work_ = Stopwatch::of_cpu();
  bool is_in_step_ = true;
  double toggling_seconds_ = 0;
  double async_pause_seconds_;
  double next_async_seconds_ = 0;
  std::optional<SideThread> ticker_;
};

}  // namespace deoptcheck
