#include "harness/host/execute/requests.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/trigger_spec.h"
#include "harness/model/worker_files.h"

namespace deoptcheck {
namespace {

constexpr double kDefaultStallSeconds = 60;
// Hooks and tracing slow a call down, but by less than this.
constexpr double kStallInReferenceCalls = 100;
constexpr double kLongestReferenceSeconds = 600;
constexpr double kDefaultAllowanceSeconds = 5;
constexpr const char* kNoExplicitGc = "-XX:+DisableExplicitGC";

double allowance_of(const Settings& settings) {
  if (settings.timeout_seconds > 0) return settings.timeout_seconds / 4;
  // A budget is a promise of the same sites on every machine.
  return settings.site_budget > 0 ? 1e9 : kDefaultAllowanceSeconds;
}

bool is_foreign_trap(const Run& run) {
  return spec_of(run.combination.trigger).proof == TriggerSpec::Proof::kTrap &&
         !run.vm->identity.can.speculates && run.prepared->source.requirements.vm.empty();
}

Mechanism mechanism_of(const Run& run) {
  const VmIdentity& vm = run.vm->identity;
  const std::optional<Proves>& proves = run.check->tuning.proves;
  const bool is_asked = proves && vm.can.speculates && vm.release >= proves->min_version;
  return is_asked ? owed_mechanism(*run.check, run.combination) : Mechanism();
}

std::string steering_option(const Run& run) {
  for (const std::string& option : run.vm->options) {
    if (run.vm->install.family().may_steer_compiler(option)) return option;
  }
  return "";
}

std::map<Channel, std::string> stated_by(const PreparedCase& prepared, const PreparedCheck& check) {
  const Case& source = prepared.source;
  std::map<Channel, std::string> stated;
  if (check.expected) stated[Channel::kResult] = (*check.expected)[Channel::kResult];
  if (source.expected_stdout) stated[Channel::kStdout] = *source.expected_stdout;
  // ART's tests log there what their natives say of the JIT, and in the gate those say that there
  // is none.
  if (source.expected_stderr && !prepared.built.manifest.art_test.loads_library)
    stated[Channel::kStderr] = *source.expected_stderr;
  if (check.expected || (source.expected_stdout && !source.is_meant_to_fail)) {
    stated[Channel::kException] = check.expected.value_or(Outcome())[Channel::kException];
    stated[Channel::kExitStatus] = "";
  }
  return stated;
}

Body body_of(const Run& run) {
  const Case& source = run.prepared->source;
  const PreparedCheck& check = *run.check;
  Body body;
  body.jar = run.prepared->built.jar;
  body.manifest_file = run.prepared->built.manifest_file;
  for (const fs::path& entry : source.class_path) body.resources.push_back(fs::absolute(entry));
  body.extra_jar = source.extra_jar;
  body.extra_jar_name = source.extra_jar.filename();
  body.entry = check.entry;
  body.is_program = source.is_program;
  body.arguments = check.warmups;
  body.arguments.insert(body.arguments.begin(), check.args);
  body.warmup_calls = check.tuning.warmup_calls;
  if (!run.vm->identity.can.speculates) body.warmup_calls = body.warmup_calls.value_or(1);
  body.dont_inline = check.tuning.dont_inline;
  body.sample_interval_micros = check.tuning.sample_interval_micros;
  return body;
}

// What an ART test expects was printed by a VM that has none.
bool has_assertions(const Run& run) { return !run.prepared->source.is_art_test; }

bool sees_exception_details(const Run& run) {
  // Those that compiled code may throw without making them.
  constexpr auto kImplicit = std::to_array<std::string_view>(
      {"java.lang.ArithmeticException", "java.lang.ArrayIndexOutOfBoundsException",
       "java.lang.ArrayStoreException", "java.lang.ClassCastException",
       "java.lang.NullPointerException"});
  const Manifest& manifest = run.prepared->built.manifest;
  return run.prepared->source.is_program || run.check->entry.reads_exceptions ||
         manifest.uses_threads ||
         std::ranges::find_first_of(manifest.created_throwables, kImplicit) !=
             manifest.created_throwables.end();
}

Compilation compilation_for(const Run& run, Calling calling) {
  const Tier tier = run.combination.tier;
  switch (calling) {
    case Calling::kAsItIs:
      return Compilation::kVmDecides;
    case Calling::kOnePass:
      if (tier == Tier::kInterpreter) return Compilation::kNever;
      return tier == Tier::kBaseline ? Compilation::kSharedBaseline : Compilation::kShared;
    case Calling::kRepeated:
    case Calling::kOtherwise:
      break;
  }
  if (tier == Tier::kBaseline && !run.vm->identity.can.picks_compiler_on_request)
    return Compilation::kForcedBaseline;
  const bool needs_preparing = tier == Tier::kOsr && !run.vm->identity.can.enters_loops_on_request;
  return needs_preparing ? Compilation::kForcedLoops : Compilation::kForced;
}

// As the java launcher would start the program. `is_traced` means by the harness.
void add_program(const Run& run, bool is_traced, Launch& launch) {
  const Manifest& manifest = run.prepared->built.manifest;
  launch.has_agent =
      is_traced || manifest.uses_runtime || std::getenv(kAgentOptionsVariable) != nullptr;
  if (run.vm->install.family().runs_dex()) return;
  launch.class_path = body_of(run).resources;
  launch.class_path.insert(launch.class_path.begin(), run.prepared->built.jar);
  launch.main_module = manifest.module_name;
}

}  // namespace

// Each repetition has a seed of its own, with which it can be reproduced alone.
uint64_t seed_of(const Run& run, const Settings& settings) {
  return settings.seed + run.repetition;
}

StressOrders orders_for(const Run& run, const Settings& settings) {
  return {.seed = seed_of(run, settings),
          .tier = run.combination.tier,
          .trigger = run.combination.trigger,
          .packages = settings.packages,
          .places = settings.places,
          .budget = settings.site_budget};
}

Charge charge_for(const Run& run, const Settings& settings) {
  const PreparedCase& prepared = *run.prepared;
  const Manifest& manifest = prepared.built.manifest;

  return {.name = run.name(),
          .path = prepared.source.path,
          .is_program = prepared.source.is_program,
          .is_meant_to_fail = prepared.source.is_meant_to_fail,
          .stated = stated_by(prepared, *run.check),
          .modes = prepared.source.tracing,
          .trace = expected_trace(*run.check, run.combination.trigger),
          .must_prove = run.combination.must_prove,
          .mechanism = mechanism_of(run),
          .steering_option = steering_option(run),
          .is_foreign_trap = is_foreign_trap(run),
          .may_miss_here = prepared.toggling_checks > 1,
          .has_smali = !prepared.source.smali_files.empty(),
          .needs_tracing = needs_tracing(run.check->entry),
          .has_two_debuggers = spec_of(run.combination.trigger).debugs &&
                               run.vm->identity.can.has_two_debuggers &&
                               run.combination.tier != Tier::kBaseline,
          .leaves_room_for_chance = manifest.uses_threads || manifest.uses_hashes,
          .watches_object_death = manifest.watches_object_death,
          .timeout_seconds = settings.timeout_seconds,
          .doubt = settings.doubt};
}

Request request_for(const Run& run, const Rehearsal& rehearsal, const Settings& settings) {
  const double first_limit =
      settings.timeout_seconds > 0 ? settings.timeout_seconds : kLongestReferenceSeconds;
  return {body_of(run),
          rehearsal,
          {.allowance_seconds = kDefaultAllowanceSeconds,
           .stall_seconds = rehearsal.limit_seconds > 0 ? rehearsal.limit_seconds : first_limit}};
}

Request request_for(const Run& run, const Approach& approach, const Settings& settings) {
  Experiment experiment{
      .calling = approach.calling,
      .tier = run.combination.tier,
      .trigger = run.combination.trigger,
      .answers = approach.answers,
      .lists_calls = expected_trace(*run.check, run.combination.trigger).has_value(),
      .must_prove = run.combination.must_prove && !is_foreign_trap(run),
      .site_budget = settings.site_budget,
      .sweep_group = settings.sweep_group,
      .firings = settings.firings,
      .unsteady_methods = approach.unsteady_methods,
      .owes_mechanism = mechanism_of(run) != Mechanism(),
      .focus = approach.focus};
  if (approach.calling == Calling::kOnePass &&
      spec_of(experiment.trigger).sites == TriggerSpec::Sites::kTrapPlaces) {
    experiment.stress = orders_for(run, settings);
  }
  const double usual_stall =
      std::max(kDefaultStallSeconds, kStallInReferenceCalls * approach.reference_seconds);
  return {body_of(run),
          std::move(experiment),
          {allowance_of(settings),
           settings.timeout_seconds > 0 ? settings.timeout_seconds : usual_stall,
           approach.reference_seconds},
          seed_of(run, settings),
          settings.gdb_stop};
}

Launch launch_for(const Run& run, const Rehearsal& rehearsal, const Session& session) {
  Launch launch = session.reference_launch(*run.vm, *run.prepared);
  launch.enables_assertions = has_assertions(run);
  if (is_launched(rehearsal.calling)) add_program(run, false, launch);
  if (rehearsal.ignores_gc_calls) launch.options.emplace_back(kNoExplicitGc);
  if (const double factor = rehearsal.disturbance.value_or(Disturbance()).stack_factor;
      factor != 1) {
    launch.options.push_back(
        fmt::format("-Xss{:.0f}k", factor * static_cast<double>(stack_bytes(launch)) / 1024));
  }
  return launch;
}

Launch launch_for(const Run& run, const Approach& approach, const Session& session) {
  Launch launch = session.launch_of(*run.vm, run.prepared->source.vm_options,
                                    compilation_for(run, approach.calling));
  launch.enables_assertions = has_assertions(run);
  launch.keeps_exception_details = sees_exception_details(run);
  const bool is_left_alone =
      approach.calling == Calling::kAsItIs && spec_of(run.combination.trigger).leaves_program_alone;
  if (approach.calling != Calling::kRepeated) add_program(run, !is_left_alone, launch);
  if (spec_of(run.combination.trigger).debugs) {
    launch.debugging = approach.asks_only_for_monitors ? Debugging::kMonitors : Debugging::kAll;
    launch.sets_locals =
        run.combination.tier != Tier::kOsr || run.vm->identity.can.enters_loops_after_setting_local;
  }
  launch.working_directory = approach.working_directory;
  launch.gdb_script = session.gdb_script_for(*run.vm);
  if (approach.ignores_gc_calls) launch.options.emplace_back(kNoExplicitGc);
  return launch;
}

std::string reproduce_command(const Run& run, const Settings& settings) {
  return fmt::format("deoptcheck run {}{}", shell_quote(run.name().case_path),
                     flags_to_repeat(run, settings));
}

std::string flags_to_repeat(const Run& run, const Settings& settings) {
  const RunName names = run.name();
  std::string command;
  const auto add = [&](std::string_view flag, const std::string& value) {
    command += fmt::format(" {}{}", flag, shell_quote(value));
  };
  if (!run.refused) {
    if (run.prepared ? run.prepared->checks.size() > 1 : run.action != nullptr)
      add("--check ", names.check);
    command += fmt::format(" --tier {} --trigger {} --seed {}", name_of(names.tier),
                           name_of(names.trigger), seed_of(run, settings));
  }
  const VmInstall& install = run.vm->install;
  for (const std::string& target : settings.targets) add("--target ", target);
  // A command that names its own VM would not heed the flag.
  if (run.command.empty() || settings.names_vms)
    add("--vm ", settings.targets.empty() ? install.family().path_to_name(install) : install.given);
  for (const std::string& option : run.vm->options) add("--vm-option=", option);
  if (!settings.compile_with.empty()) add("--compile-with ", fs::absolute(settings.compile_with));
  if (settings.timeout_seconds > 0) add("--timeout ", fmt::format("{}", settings.timeout_seconds));
  if (settings.site_budget > 0) add("--budget ", std::to_string(settings.site_budget));
  if (settings.sweep_group > 0) add("--sweep-group ", std::to_string(settings.sweep_group));
  if (settings.firings > 1) add("--firings ", std::to_string(settings.firings));
  for (const std::string& glob : settings.packages) add("--packages ", glob);
  for (const Scope& place : settings.places)
    add("--place ", place.bci < 0 ? place.method : fmt::format("{}@{}", place.method, place.bci));
  if (settings.least_percent_proven > 0)
    add("--min-proven ", std::to_string(settings.least_percent_proven));
  return command;
}

}  // namespace deoptcheck
