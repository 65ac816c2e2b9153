#include "harness/worker/triggers/pass_compiler.h"

#include <algorithm>

#include "harness/worker/trial/compiled_body.h"

namespace deoptcheck {

void PassCompiler::compile_ahead(const CaseClasses& classes) {
  if (trial_.tier() == Tier::kInterpreter) return;
  const LocalFrame frame(current_env());
  // Code that calls a class which its loader has not seen traps there.
  for (const char* name : {"deoptcheck.driver.Hooks", "deoptcheck.Deopt", "java.lang.Object",
                           "java.lang.String", "java.lang.System"}) {
    classes.link(name);
  }
  std::vector<std::pair<const MethodInfo*, jmethodID>> methods = classes.loaded_methods();
  const MethodInfo* main = trial_.index().find(trial_.entry());
  std::erase_if(methods, [&](const auto& one) { return one.first->in_library; });
  std::stable_partition(methods.begin(), methods.end(),
                        [&](const auto& one) { return one.first == main; });
  for (const auto& [info, id] : methods) meet(*info, id);
  const Stopwatch work;
  for (const auto& [info, id] : methods) {
    if (work.seconds() > trial_.request().pace.allowance_seconds / 4) break;
    if (ensure_code(*info) != Code::kRefused) ahead_.insert(info);
  }
}

const MethodInfo* PassCompiler::meet_current_method() {
  std::array<jvmtiFrameInfo, 8> frames{};
  jint count = 0;
  tracer().jvmti()->GetStackTrace(nullptr, 0, frames.size(), frames.data(), &count);
  for (const jvmtiFrameInfo& frame : std::span(frames.data(), count)) {
    const MethodInfo* info =
        trial_.index().find(tracer().trace_method(current_env(), frame.method));
    if (info == nullptr) continue;
    meet(*info, frame.method);
    return info;
  }
  return nullptr;
}

void PassCompiler::meet(const MethodInfo& info, jmethodID id) {
  if (met_.contains(&info)) return;
  const std::optional<VmMethod>& method = met_[&info] = compilable_method(current_env(), id);
  if (!method || trial_.tier() == Tier::kInterpreter) return;
  // With no profile, or with hooks, no callee would seem worth inlining.
  if (must_not_inline(trial_.body(), info)) {
    trial_.vm().set_inlining(*method, Inlining::kNever);
  } else if (would_inline(info, false)) {
    trial_.vm().set_inlining(*method, Inlining::kAlways);
  }
}

PassCompiler::Code PassCompiler::ensure_code(const MethodInfo& info) {
  const Tier tier = trial_.tier();
  if (tier == Tier::kInterpreter || has_code_.contains(&info)) return Code::kOld;
  const std::optional<VmMethod>& method = met_[&info];
  if (!method) return Code::kRefused;
  const bool had_code = trial_.vm().is_compiled(*method, tier);
  if (!had_code && !compile_at(trial_.vm(), *method, info, tier, variant_)) {
    // It may yet run inlined in another method's loop.
    return tier == Tier::kOsr ? Code::kOld : Code::kRefused;
  }
  has_code_.insert(&info);
  trial_.observation().compiled_methods.insert(info.full_name());
  return had_code ? Code::kOld : Code::kNew;
}

void PassCompiler::start_profiling(const MethodInfo& info) {
  const std::optional<VmMethod>& method = met_[&info];
  if (!method) return;
  has_code_.erase(&info);
  trial_.vm().discard_code(*method);
  trial_.vm().start_profiling(*method, trial_.tier());
}

}  // namespace deoptcheck
