#pragma once

#include "harness/host/build/class_hooker.h"
#include "harness/host/stress/input_copy.h"
#include "harness/host/stress/workload.h"
#include "harness/host/vm_family.h"
#include "support/temp_chain.h"

namespace deoptcheck {

// Runs one workload as often as it is asked to, each time under other orders.
class Performer {
 public:
  struct Means {
    const Layout& layout;
    ClassHooker& hooker;
    const VmFamily& family;
    std::function<bool()> cancelled;
    std::string gdb_script = {};  // under which a stressed run is made, at the terminal
  };

  Performer(Means means, Workload& workload);

  // With a limit of 0 it may take any time. Gives nothing if it was cancelled. Throws InputError.
  std::optional<Performance> perform(StressOrders orders, double limit_seconds);

  // Of the latest run: where it was set up, and the directories of its VMs.
  fs::path stage() const { return root_.path() / std::to_string(runs_) / "stage"; }
  const std::vector<fs::path>& vm_directories() const { return vm_directories_; }

 private:
  Command command_for(Workload::Start start, Manner manner) const;
  void take_step(const Workload::Step& step) const;
  std::optional<Death> find_crash() const;

  Means means_;
  Workload& workload_;
  TempDirectory root_;
  ClassHooker::Ledger ledger_;
  std::optional<InputCopy> input_;
  int runs_ = 0;
  std::vector<fs::path> vm_directories_;
};

}  // namespace deoptcheck
