#include "harness/drive/control.h"

#include <algorithm>

#include "harness/drive/witness.h"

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

}  // namespace

Control run_control(Driver& driver) {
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

}  // namespace deoptcheck
