#include "harness/host/execute/requests.h"

#include <fmt/format.h>

#include "harness/host/formats/art_test.h"

namespace deoptcheck {
namespace {

constexpr double kDefaultStallSeconds = 60;
constexpr double kDefaultAllowanceSeconds = 5;

// Each repetition has a seed of its own, with which it can be reproduced alone.
uint64_t seed_of(const Run& run, const Settings& settings) {
  return settings.seed + run.repetition;
}

double allowance_of(const Settings& settings) {
  if (settings.timeout_seconds > 0) return settings.timeout_seconds / 4;
  // A budget is a promise of the same sites on every machine.
  return settings.site_budget > 0 ? 1e9 : kDefaultAllowanceSeconds;
}

}  // namespace

bool owes_proof(const Run& run) {
  // Arguments that upset HotSpot's speculation mean nothing to ART, which bets on other things.
  const bool is_foreign_trap = run.combination.trigger == Trigger::kTrap &&
                               run.vm->identity.family == "art" &&
                               run.prepared->source.requirements.vm != "art";
  return run.combination.must_prove && !is_foreign_trap;
}

Request request_for(const Run& run, const Settings& settings) {
  const Case& source = run.prepared->source;
  Request request;
  request.jar = run.prepared->built.jar;
  request.manifest_file = run.prepared->built.manifest_file;
  for (const fs::path& entry : source.class_path) request.resources.push_back(fs::absolute(entry));
  request.extra_jar = run.prepared->built.extra_jar;
  if (source.has_extra_jar) request.extra_jar_name = art_test_name(source.path) + "-ex.jar";
  request.entry = run.check->entry;
  request.is_program = source.is_program;
  request.args = run.check->args;
  request.warmups = run.check->warmups;
  request.warmup_calls = run.check->tuning.warmup_calls;
  // ART's debuggable code uses no profile.
  if (run.vm->identity.family == "art") request.warmup_calls = request.warmup_calls.value_or(1);
  request.dont_inline = run.check->tuning.dont_inline;
  request.unmodified = run.combination.tier == Tier::kTiered;
  request.tier = run.combination.tier;
  request.trigger = run.combination.trigger;
  request.lists_calls = expected_trace(*run.check, run.combination.trigger).has_value();
  request.sample_interval_micros = run.check->tuning.sample_interval_micros;
  request.seed = seed_of(run, settings);
  request.must_prove = owes_proof(run);
  request.site_budget = settings.site_budget;
  request.sweep_group = settings.sweep_group;
  request.firings = settings.firings;
  request.allowance_seconds = allowance_of(settings);
  request.stall_seconds =
      settings.timeout_seconds > 0 ? settings.timeout_seconds : kDefaultStallSeconds;
  return request;
}

Launch launch_for(const Run& run, const Session& session) {
  const bool is_hotspot = run.vm->identity.family == "hotspot";
  std::vector<std::string> options = run.prepared->source.vm_options;
  // Hot code may throw one shared exception without a message, which is no fault of the VM.
  if (is_hotspot && (run.prepared->source.is_program || run.check->entry.reads_exceptions)) {
    options.insert(options.begin(), "-XX:-OmitStackTraceInFastThrow");
  }
  Compilation compilation = Compilation::kForced;
  if (run.combination.tier == Tier::kTiered) compilation = Compilation::kVmDecides;
  if (run.combination.tier == Tier::kOsr && is_hotspot && run.vm->identity.release == 8) {
    compilation = Compilation::kForcedLoops;
  }
  return session.launch_of(*run.vm, options, compilation);
}

std::string reproduce_command(const Run& run, const Settings& settings) {
  const RunName names = run.name();
  std::string command = "deoptcheck run " + shell_quote(names.case_path);
  const auto add = [&](std::string_view flag, const std::string& value) {
    command += fmt::format(" {}{}", flag, shell_quote(value));
  };
  if (!run.refused) {
    if (run.prepared->checks.size() > 1) add("--check ", names.check);
    command += fmt::format(" --tier {} --trigger {} --seed {}", name_of(names.tier),
                           name_of(names.trigger), seed_of(run, settings));
  }
  const VmInstall& install = run.vm->install;
  for (const std::string& target : settings.targets) add("--target ", target);
  const bool is_usual_library = install.library.parent_path().filename() == "server" ||
                                !install.dexer.empty() || !settings.targets.empty();
  add("--vm ", is_usual_library ? install.given : install.library);
  for (const std::string& option : run.vm->options) add("--vm-option=", option);
  if (!settings.compile_with.empty()) add("--compile-with ", fs::absolute(settings.compile_with));
  if (settings.timeout_seconds > 0) add("--timeout ", fmt::format("{}", settings.timeout_seconds));
  if (settings.site_budget > 0) add("--budget ", std::to_string(settings.site_budget));
  if (settings.sweep_group > 0) add("--sweep-group ", std::to_string(settings.sweep_group));
  if (settings.firings > 1) add("--firings ", std::to_string(settings.firings));
  return command;
}

}  // namespace deoptcheck
