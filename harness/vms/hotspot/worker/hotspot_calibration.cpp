#include "harness/vms/hotspot/worker/hotspot_calibration.h"

#include <algorithm>

namespace deoptcheck {
namespace {

constexpr const char* kKnownFrames = "deoptcheck/driver/KnownFrames";

std::function<void()>& on_discard = *new std::function<void()>;

void JNICALL discard_caller(JNIEnv* /*env*/, jclass /*type*/) { on_discard(); }

bool has_record_of(Vm& vm, std::string_view method, Tier tier, bool is_trap) {
  return std::ranges::any_of(vm.take_evidence(), [&](const DeoptRecord& record) {
    return record.scopes.back().method == fmt::format("deoptcheck.driver.KnownFrames.{}", method) &&
           record.tier == tier && record.trap_reason.empty() != is_trap;
  });
}

std::string mismatch_of_discarded_frame(Vm& vm, WhiteBox& white_box, const JavaClass& known) {
  const Tier tier = vm.lack(Tier::kBaseline) ? Tier::kOptimized : Tier::kBaseline;
  const VmMethod method =
      compilable_method(current_env(), known.static_method("discarded", "()V")).value();
  if (vm.lack(tier) || !vm.compile(method, tier)) return "";
  bool was_deoptimized = false;
  on_discard = [&] {
    try {
      vm.discard_code(method);
      was_deoptimized = white_box.is_frame_deoptimized(1);
    } catch (const VmError&) {
      was_deoptimized = false;
    }
  };
  vm.replace_native(known, "discardCaller", "()V", reinterpret_cast<void*>(discard_caller));
  known.call("discarded");
  if (!was_deoptimized || has_record_of(vm, "discarded()V", tier, false)) return "";
  return "it deoptimized a known frame, but its log has no <deoptimized> record that names the "
         "frame's method and compiler";
}

// These may keep a compilation out of the log, or give it to a compiler that writes none.
bool may_lack_reports(WhiteBox& white_box, const Launch& launch) {
  return white_box.boolean_flag("UseJVMCICompiler").value_or(false) ||
         std::ranges::any_of(launch.options, [](const std::string& option) {
           return option.starts_with("-XX:CompileCommand") ||
                  option.starts_with("-XX:CompilerDirectives");
         });
}

std::string mismatch_of_trap(Vm& vm, WhiteBox& white_box, const Launch& launch,
                             const JavaClass& known) {
  constexpr const char* kName = "trapping()Ljava/lang/Object;";
  const VmMethod method =
      compilable_method(current_env(), known.static_method("trapping", "()Ljava/lang/Object;"))
          .value();
  if (vm.lack(Tier::kOptimized) || !vm.compile(method, Tier::kOptimized)) return "";
  const bool has_report = std::ranges::any_of(
      vm.take_reports(), [&](const auto& report) { return report->method.ends_with(kName); });
  if (!has_report && !may_lack_reports(white_box, launch))
    return "it compiled a known method, but no compiler's log has a <task> for it";
  current_env()->CallStaticObjectMethod(known.get(), method.id);
  if (take_exception(current_env()) != nullptr || vm.is_compiled(method, Tier::kOptimized) ||
      has_record_of(vm, kName, Tier::kOptimized, true)) {
    return "";
  }
  return "a known method trapped, but its log has no <uncommon_trap> record that names the method "
         "and a reason";
}

}  // namespace

std::string mismatch_in_hotspot_log(Vm& vm, WhiteBox& white_box, const Launch& launch) {
  const JavaClass known(current_env(), kKnownFrames);
  const std::string mismatch = mismatch_of_discarded_frame(vm, white_box, known);
  return mismatch.empty() ? mismatch_of_trap(vm, white_box, launch, known) : mismatch;
}

}  // namespace deoptcheck
