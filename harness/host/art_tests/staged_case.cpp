#include "harness/host/art_tests/staged_case.h"

#include <fmt/format.h>

#include "harness/host/art_tests/run_plan.h"
#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/folders.h"
#include "harness/host/formats/program.h"

namespace deoptcheck::run_test {
namespace {

[[noreturn]] void leave_to_run_test(std::string_view what) {
  throw UnsupportedTest(fmt::format("{}, which only run-test follows", what));
}

// Keywords that only say how the test is compiled are for the gate to decide.
void take_vm_step(const RunOptions& options, bool for_art, const fs::path& work, Case& staged) {
  for (const auto& [is_asked, keyword] :
       {std::pair{options.jvmti, "jvmti"},
        {options.zygote, "zygote"},
        {options.add_libdir_argument, "add_libdir_argument"},
        {!options.agents.empty(), "with_agent"},
        {!options.invoke_with.empty(), "invoke_with"},
        {options.no_verify, "verify=False"},
        {options.verify_soft_fail && for_art, "verify_soft_fail"},
        {options.secondary && for_art && has_entry(work / "smali-ex"), "secondary"}}) {
    if (is_asked) leave_to_run_test(fmt::format("its run.py asks for {}", keyword));
  }
  std::vector<std::string> given = options.runtime_options;
  if (for_art) given.insert(given.end(), options.art_options.begin(), options.art_options.end());
  for (auto option = given.begin(); option != given.end(); ++option) {
    if (option->ends_with("compiler-option") && option + 1 != given.end()) {
      ++option;
    } else if (!take_runtime_option(*option, for_art, staged)) {
      leave_to_run_test(fmt::format("its run.py gives the VM {}", *option));
    }
  }
  staged.entry_class = options.main_class;
  staged.program_args = options.test_libraries;
  staged.program_args.insert(staged.program_args.end(), options.args.begin(), options.args.end());
  if (options.secondary) staged.class_folders.push_back(work / "classes-ex");
  staged.is_meant_to_fail = options.expected_exit_code != 0;
}

void take_expected_output(const RunPlan& plan, const fs::path& work, Case& staged) {
  if (has_entry(work / plan.expected_stdout)) {
    staged.expected_stdout = read_expected_file(work / plan.expected_stdout);
    const fs::path original = staged.path / plan.expected_stdout;
    const bool is_generated =
        !has_entry(original) || read_expected_file(original) != staged.expected_stdout;
    staged.expected_stdout_file = is_generated ? fs::path() : original;
  }
  if (has_entry(work / plan.expected_stderr))
    staged.expected_stderr = read_expected_file(work / plan.expected_stderr);
  // The launcher's words for an uncaught exception are not the program's.
  if (staged.is_meant_to_fail) staged.expected_stderr.reset();
}

void take_run_plan(const ScriptPlace& place, bool for_art, Case& staged) {
  RunOptions usual;
  (for_art ? usual.host : usual.jvm) = true;
  usual.test_libraries = staged.program_args;
  const RunPlan plan = plan_run(place, usual, ".");
  const auto* first = std::get_if<RunOptions>(&plan.steps.front().action);
  if (first == nullptr) leave_to_run_test("its run.py has commands before the VM");
  for (auto step = plan.steps.begin() + 1; step != plan.steps.end(); ++step) {
    if (std::holds_alternative<RunOptions>(step->action))
      leave_to_run_test("its run.py starts several VMs");
  }
  for (const std::string& entry : plan.steps.front().environment) {
    if (entry.starts_with("ART_TIME_OUT_MULTIPLIER=") || entry.starts_with("ANDROID_LOG_TAGS="))
      continue;
    leave_to_run_test("its run.py sets " + entry.substr(0, entry.find('=')));
  }
  take_vm_step(*first, for_art, place.work, staged);
  const bool is_filtered = plan.steps.size() > 1 || has_entry(staged.path / "check");
  is_filtered ? leave_output_to_interpreter(staged)
              : take_expected_output(plan, place.work, staged);
}

}  // namespace

Case stage_case(Case source, CaseBuilder& builder, const BuildGoal& goal) {
  const fs::path work = builder.new_directory();
  copy_test(source.path, work);
  TestBuild build(builder, source, work, goal);
  build.run();
  if (is_present(build.jar("-bcpex"))) leave_to_run_test("it has a src-bcpex");

  const bool for_art = goal.mode != BuildGoal::Mode::kJvm;
  source.source_layers.clear();
  source.class_folders = {work / "classes", work / "classes2"};
  if (is_present(build.jar("-aotex"))) source.class_folders.push_back(work / "classes-aotex");
  if (is_present(build.jar("-ex"))) source.extra_jar = build.jar("-ex");
  source.smali_files = build.options().use_smali ? smali_files_in(work) : std::vector<fs::path>();
  source.api_level = std::max(source.api_level, build.options().api_level);
  if (source.is_art_test)
    take_run_plan({builder.layout(), source.path, work, {}, builder.cancelled()}, for_art, source);
  std::erase_if(source.class_folders, std::not_fn(is_present));
  if (source.class_folders.empty() && source.smali_files.empty())
    leave_to_run_test("it brings its own dex files");
  return source;
}

}  // namespace deoptcheck::run_test
