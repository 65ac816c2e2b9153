#pragma once

#include "harness/worker/stress/chronicle.h"
#include "harness/worker/stress/hooks.h"
#include "harness/worker/trial/stopwatch.h"
#include "support/random.h"

namespace deoptcheck {

// Whether the orders let a hook fire there.
bool is_allowed_place(const StressOrders& orders, const Scope& place);

// Compiles the optimized code of a running program again, each time with one never-taken branch,
// at a place that is not yet proven if there is one. An edit of the profile would not last, since
// the program goes on counting.
class TrapPlanter {
 public:
  TrapPlanter(Vm& vm, const StressOrders& orders, StressHooks& hooks, HookTable& table,
              Chronicle& chronicle);

  void note_code(const std::shared_ptr<const CompileReport>& report);
  void note_trap(const DeoptRecord& trap);

  // Each may plant one: in code that holds the method, which is running, or in the newest code.
  void plant_around(const StressedMethod& method);
  bool plant_anywhere();
  // So that the shortest program meets one. False if the VM declines.
  bool plant_in_main(StressedMethod& main);

  // Whether the branch at that hook was planted and has been no trap, as under -Xcomp.
  bool has_missed(int hook) const;
  // Its code is gone or spent, so it gets the next branch, or else code with none.
  void follow_up(int hook);

  double spent_seconds() const { return spent_seconds_; }

 private:
  // A method, or one of its loops, for which there is optimized code.
  struct Root {
    StressedMethod* method;
    int loop_bci;
    bool is_entered_again;
    std::vector<int> hooks = {};     // those that the compiler came to
    std::set<int> under_locks = {};  // those in the methods whose locks it removed
    bool is_spent = false;           // none is worth another try
    int traps = 0;
    int refusals = 0;
    int live = -1;
    bool has_trapped = false;
    Stopwatch age{};  // of its branch
  };

  Root& root_for(StressedMethod& method, int loop_bci);
  bool is_free(const Root& root) const;
  bool is_owed(const Root& root, int hook) const;
  bool can_afford(const Root& root) const;
  int choose_hook(const Root& root);
  bool plant(Root& root);
  bool compile(Root& root, int live, int32_t visit);

  Vm& vm_;
  const StressOrders& orders_;
  StressHooks& hooks_;
  HookTable& table_;
  Chronicle& chronicle_;
  Random random_;
  std::map<std::pair<const StressedMethod*, int>, Root> roots_;
  std::map<const StressedMethod*, std::vector<Root*>> holders_;
  std::vector<Root*> newest_;
  std::map<int, Root*> by_live_hook_;
  std::map<int, int> tries_;  // by hook
  int traps_ = 0;
  Stopwatch clock_;
  double spent_seconds_ = 0;
};

}  // namespace deoptcheck
