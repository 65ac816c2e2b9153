#include "fuzz/reduce/workbench.h"

namespace deoptcheck::fuzz {
namespace {

Settings for_generated_cases(Settings settings) {
  settings.uses_cache = false;
  settings.doubt = Doubt::kLeast;
  return settings;
}

}  // namespace

Workbench::Plan::~Plan() {
  const std::lock_guard lock(compiler_.builder_mutex_);
  std::error_code ignored;
  for (const Run& run : runs_) {
    if (!run.prepared) continue;
    const BuiltCase& built = run.prepared->built;
    if (--compiler_.runs_by_jar_[built.jar] > 0) continue;
    compiler_.runs_by_jar_.erase(built.jar);
    fs::remove(built.jar, ignored);
    fs::remove(built.manifest_file, ignored);
    fs::remove(fs::path(built.jar).replace_extension(".sum"), ignored);
  }
}

Workbench::Workbench(const Layout& layout, Settings settings)
    : session_(layout, for_generated_cases(std::move(settings))) {}

Workbench::Plan Workbench::plan(const CaseLocation& location, const Selection& selection) {
  return plan(location, selection, *this);
}

Workbench::Plan Workbench::plan(const CaseLocation& location, const Selection& selection,
                                Workbench& compiler) {
  const std::lock_guard lock(compiler.builder_mutex_);
  const auto& cancelled = session_.settings().cancelled;
  std::vector<Run> runs =
      make_plan({location}, session_.vms(), selection, compiler.session_.builder(), cancelled);
  if (cancelled()) throw Cancelled();
  for (Run& run : runs) {
    // Only some of a program's runs are made, and none of them is a gate.
    run.siblings = nullptr;
    if (run.prepared) ++compiler.runs_by_jar_[run.prepared->built.jar];
  }
  return {session_, compiler, std::move(runs)};
}

fs::path path_to_name(const VmConfig& vm) { return vm.install.family().path_to_name(vm.install); }

bool is_vm_failure(const RunResult& result) {
  // There is no expected result if the reference died too.
  return result.verdict() == Verdict::kFail ||
         (is_red(result.verdict()) && result.verdict() != Verdict::kUnproven &&
          !result.expected.empty());
}

}  // namespace deoptcheck::fuzz
