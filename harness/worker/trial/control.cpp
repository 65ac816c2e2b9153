#include "harness/worker/trial/control.h"

#include <algorithm>

#include "harness/worker/trial/witness.h"

namespace deoptcheck {
namespace {

const CaseIndex& control_index() {
  static const CaseIndex index([] {
    Manifest manifest;
    MethodInfo& method = manifest.methods.emplace_back();
    method.class_name = "deoptcheck.driver.Probes";
    method.name = "recovered";
    method.descriptor = "()V";
    return manifest;
  }());
  return index;
}

Control try_control(Driver& driver) {
  Vm& vm = driver.vm();
  const Tier tier = quickest_tier(vm);
  const VmMethod& method = driver.control_method();
  if (!vm.is_compiled(method, tier) && !vm.compile(method, tier)) return Control::kNotRun;

  Witness witness(driver, control_index());
  witness.set_brief({.watching = true});
  driver.arm(kHereSite, 1, trace_of(1024));
  driver.call_control_method();
  witness.stop_after_call();
  return witness.take_testimony().proven.empty() ? Control::kNoEvidence : Control::kDeoptimized;
}

}  // namespace

// The method's code is old and rarely runs, so the VM may flush it between the check and the call.
// A thread that is stuck in the interpreter fails every time.
Control run_control(Driver& driver) {
  constexpr int kTries = 3;
  Control control = try_control(driver);
  for (int tries = 1; tries < kTries && control != Control::kDeoptimized; ++tries) {
    driver.vm().discard_code(driver.control_method());
    control = try_control(driver);
  }
  return control;
}

}  // namespace deoptcheck
