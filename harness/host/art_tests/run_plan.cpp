#include "harness/host/art_tests/run_plan.h"

#include "harness/host/art_tests/keywords.h"
#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr auto kRunKeywords = std::to_array<Keyword<RunOptions>>({
    {"interpreter", &RunOptions::interpreter},
    {"jit", &RunOptions::jit},
    {"baseline", &RunOptions::baseline},
    {"prebuild", &RunOptions::no_prebuild, true},
    {"verify", &RunOptions::no_verify, true},
    {"secondary", &RunOptions::secondary},
    {"runtime_option", &RunOptions::runtime_options},
    {"android_runtime_option", &RunOptions::art_options},
    {"Xcompiler_option", &RunOptions::compiler_options},
    {"with_agent", &RunOptions::agents},
    {"invoke_with", &RunOptions::invoke_with},
    {"test_args", &RunOptions::args},
    {"main", &RunOptions::main_class},
    {"jvmti", &RunOptions::jvmti},
    {"zygote", &RunOptions::zygote},
    {"add_libdir_argument", &RunOptions::add_libdir_argument},
    {"verify_soft_fail", &RunOptions::verify_soft_fail},
    {"image", &RunOptions::image},
    {"relocate", &RunOptions::relocate},
    {"app_image", &RunOptions::app_image},
    {"secondary_app_image", &RunOptions::secondary_app_image},
    {"secondary_compilation", &RunOptions::secondary_compilation},
    {"secondary_class_loader_context", &RunOptions::secondary_class_loader_context},
    {"profile", &RunOptions::profile},
    {"vdex", &RunOptions::vdex},
    {"vdex_filter", &RunOptions::vdex_filter},
    {"sync", &RunOptions::sync},
    {"dex2oat_timeout", &RunOptions::dex2oat_timeout},
    {"lib", &RunOptions::lib},
    {"android_log_tags", &RunOptions::android_log_tags},
    {"diff_min_log_tag", &RunOptions::diff_min_log_tag},
    {"compiler_only_option", &RunOptions::compiler_only_options},
    {"testlib", &RunOptions::test_libraries},
    {"expected_exit_code", &RunOptions::expected_exit_code},
});

// A script may read these, and is not understood if it changes one.
nlohmann::json fixed_arguments(const RunOptions& options) {
  nlohmann::json fixed = {{"jvm", options.jvm},
                          {"host", options.host || options.jvm},
                          {"O", options.release},
                          {"is64", true},
                          {"gc_stress", options.gc_stress},
                          {"optimize", true},
                          {"stdout_file", kStdoutFileName},
                          {"stderr_file", kStderrFileName},
                          {"chroot", ""}};
  for (const char* name :
       {"switch_interpreter", "jvmti_redefine_stress", "jvmti_step_stress", "jvmti_field_stress",
        "jvmti_trace_stress", "random_profile", "dex2oat_dm", "runtime_dm", "debug", "gdb"}) {
    fixed[name] = false;
  }
  return fixed;
}

RunOptions options_for_vm(RunOptions options, nlohmann::json keywords, const fs::path& script) {
  const nlohmann::json fixed = fixed_arguments(options);
  for (const auto& entry : fixed.items()) {
    if (keywords.value(entry.key(), entry.value()) == entry.value()) keywords.erase(entry.key());
  }
  // It ends a dex2oat that has not heeded dex2oat_timeout, as --timeout does here.
  keywords.erase("dex2oat_rt_timeout");
  take_keywords<RunOptions>(keywords, kRunKeywords, script, options);
  return options;
}

// Scripts paste it into commands as it is. Every step starts there, so "." means the same.
std::string as_plain_word(const std::string& location) {
  return shell_quote(location) == location ? location : ".";
}

std::string expected_file_in(const nlohmann::json& name, const fs::path& script) {
  const fs::path path = name.get<std::string>();
  if (!path.has_parent_path()) return path;
  throw InputError(fmt::format("{}: the expected output {} is not in the test's own directory",
                               script.string(), path.string()));
}

}  // namespace

RunPlan plan_run(ScriptPlace place, const RunOptions& options, const std::string& location) {
  RunPlan plan;
  if (!has_entry(place.work / "run.py")) {
    plan.steps.push_back({options});
    if (const char* own = "expected-stdout.jvm.txt"; options.jvm && has_entry(place.work / own))
      plan.expected_stdout = own;
    return plan;
  }

  const fs::path script = place.test / "run.py";
  place.environment = {"DEX_LOCATION=" + as_plain_word(location),
                       "TEST_NAME=" + art_test_name(place.test),
                       options.jvm ? "TEST_RUNTIME=jvm" : "TEST_RUNTIME=art"};
  nlohmann::json arguments = keywords_of<RunOptions>(options, kRunKeywords);
  arguments.update(fixed_arguments(options));
  const auto note_step = [&](const nlohmann::json& call) {
    RunPlan::Step& step = plan.steps.emplace_back();
    call.at("environment").get_to(step.environment);
    if (call.contains("keywords")) {
      step.action = options_for_vm(options, call["keywords"], script);
    } else if (const nlohmann::json& status = call.at("status");
               call.at("shell").is_string() && (status.is_null() || status.is_number_integer())) {
      step.action =
          ShellStep{call["shell"], status.is_null() ? std::nullopt : std::optional<int>(status)};
    } else {
      throw InputError(script.string() + ": ctx.run takes a command's text, and a whole number");
    }
  };
  try {
    const nlohmann::json last = run_python_script(
        place, "run", {{"isOnDevice", !options.jvm && !options.host}, {"arguments", arguments}},
        note_step);
    plan.expected_stdout = expected_file_in(last.at("stdout"), script);
    plan.expected_stderr = expected_file_in(last.at("stderr"), script);
  } catch (const ScriptFailure& failure) {
    if (!failure.is_assertion()) throw InputError(failure.what());
    throw UnsupportedTest(fmt::format("it is not meant for these flags: {}", failure.what()));
  }
  const auto is_vm = [](const RunPlan::Step& step) {
    return std::holds_alternative<RunOptions>(step.action);
  };
  if (std::ranges::none_of(plan.steps, is_vm)) throw UnsupportedTest("its run.py starts no VM");
  return plan;
}

}  // namespace deoptcheck::run_test
