#pragma once

#include "harness/worker/stress/chronicle.h"
#include "harness/worker/stress/hooks.h"

namespace deoptcheck {

// Turns tracing on and at once off again, and has the VM's prover say which frames that cost.
class Toggles {
 public:
  Toggles(Vm& vm, Chronicle& chronicle);

  // Deoptimizes the known method, which the trace must then show to be interpreted. That is what
  // the proofs of later toggles rest on. It replaces the hooks' listener.
  Control try_known_method(StressHooks& hooks);

  // Gives the traps that other threads took meanwhile.
  std::vector<DeoptRecord> toggle();

 private:
  void start();
  const MethodInfo* stand_in_for(const std::string& method);

  Vm& vm_;
  Chronicle& chronicle_;
  // The prover needs only to tell one method from another.
  std::unordered_map<std::string, MethodInfo> stand_ins_;
  std::unique_ptr<Prover> prover_;
};

}  // namespace deoptcheck
