#include "runner/commands/plan_flags.h"

#include <fmt/format.h>

#include "harness/host/formats/kind_lists.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/option_sets.h"
#include "runner/gate/sharding.h"
#include "support/error.h"
#include "support/numbers.h"

namespace deoptcheck::runner {
namespace {

// CLI11 would read 010 as octal and let -1 wrap around.
std::string check_seed(std::string& text) {
  const std::optional<uint64_t> seed = parse_whole<uint64_t>(text);
  if (!seed) return text + " is not a whole number from 0 to 2^64-1";
  text = std::to_string(*seed);
  return "";
}

std::string check_seconds(std::string& text) {
  const double seconds = parse_whole<double>(text).value_or(0);
  const bool is_usable = seconds > 0 && seconds <= 1e7;
  return is_usable ? "" : text + " is not a number of seconds above 0 and up to 10000000";
}

void add_list(CLI::App& command, const char* flag, std::vector<std::string>& values,
              const char* type, const std::string& help) {
  command.add_option(flag, values, help)->type_name(type)->allow_extra_args(false);
}

}  // namespace

void VmFlags::add_to(CLI::App& command) {
  command
      .add_option("--vm", settings_.vms,
                  "VM under test; repeatable (default: JAVA_HOME, then java on PATH)")
      ->type_name("HOME")
      ->allow_extra_args(false);
  command
      .add_option("--target", settings_.targets,
                  "Run on every device, or on one; repeatable. --vm is then a path on the device")
      ->type_name("adb[:SERIAL]")
      ->allow_extra_args(false);
  command.add_option("--vm-option", settings_.vm_options, "Passed to the VM; repeatable")
      ->type_name("OPT")
      ->allow_extra_args(false);
  command
      .add_option("--option-set", option_sets_,
                  "Run everything once with each set: NAME='OPT OPT...', or a list of " +
                      builtin_option_set_names())
      ->type_name("SET")
      ->allow_extra_args(false);
  command
      .add_option("--compile-with", settings_.compile_with,
                  "Trusted JDK for javac and reference results")
      ->type_name("HOME");
  command.add_option("--seed", settings_.seed, "Decides every random choice (default: 1)")
      ->type_name("N")
      ->transform(CLI::Validator(check_seed, ""));
  command
      .add_option("--timeout", settings_.timeout_seconds,
                  "Limit for each run (default: 60 for any one call or compilation)")
      ->type_name("SECONDS")
      ->check(CLI::Validator(check_seconds, ""));
  command
      .add_option("--budget", settings_.site_budget,
                  "Sweep at most this many sites in a run, chosen by the seed")
      ->type_name("SITES")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  command
      .add_option("--sweep-group", settings_.sweep_group,
                  "Compile with at most this many sites hooked at once")
      ->type_name("SITES")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  command
      .add_option("--firings", settings_.firings,
                  "Deoptimize N times at each Deopt.here(), to bring out rare failures")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000'000).description(""));
  command
      .add_option("--artifacts", settings_.artifacts,
                  "Where red runs keep their logs and traces (default: the cache)")
      ->type_name("DIR");
}

Settings VmFlags::settings() const {
  Settings settings = settings_;
  settings.option_sets = parse_option_sets(option_sets_, settings.seed);
  settings.cancelled = stop_requested;
  settings.names_vms = !settings.vms.empty();
  return settings;
}

void StressFlags::add_to(CLI::App& command) {
  add_list(
      command, "--packages", packages_, "GLOBS",
      "Stress only these packages or classes (default: all but the JDK's and test launchers')");
  add_list(command, "--place", places_, "METHOD[@BCI]",
           "Stress only there, again and again; repeatable");
  command
      .add_option("--min-proven", least_percent_proven_,
                  "A stressed run is unproven below this share of its compiled methods")
      ->type_name("PERCENT")
      ->check(CLI::Range(0, 100).description(""));
  command
      .add_option("--gdb", gdb_stop_,
                  "Run the VM under gdb, and stop at a deoptimization: first, or the one that a "
                  "debug.sh names")
      ->type_name("WHERE");
}

void StressFlags::apply(Settings& settings) const {
  for (const std::string& list : packages_) {
    for (const std::string_view glob : split(list, ',')) {
      if (trim(glob).empty())
        throw InputError(fmt::format(R"(--packages: "{}" has an empty pattern)", list));
      std::ranges::replace(settings.packages.emplace_back(trim(glob)), '/', '.');
    }
  }
  for (const std::string& place : places_) {
    const size_t mark = place.rfind('@');
    const int bci =
        mark == std::string::npos ? -1 : parse_whole<int>(place.substr(mark + 1)).value_or(-2);
    if (bci < -1 || place.find('(') == std::string::npos)
      throw InputError(fmt::format(
          R"(--place: "{}" is not like a.Counter.sum(I)I or a.Counter.sum(I)I@12)", place));
    settings.places.push_back({place.substr(0, mark), bci});
  }
  settings.least_percent_proven = least_percent_proven_;
  settings.gdb_stop = gdb_stop_;
  if (gdb_stop_.empty()) return;
  if (!settings.targets.empty())
    throw InputError("--gdb debugs on this machine, not on a --target");
  if (!find_on_path("gdb")) throw InputError("--gdb: there is no gdb on PATH");
  settings.diagnoses = false;
  settings.doubt = Doubt::kNone;
}

void PlanFlags::add_to(CLI::App& command) {
  command
      .add_option("PATH", paths_,
                  "Cases, directories of cases, or programs (default: the built-in cases)")
      ->type_name("");
  add_combination_flags_to(command);
  add_list(command, "--filter", selection_.case_globs, "GLOB",
           "Only cases with such a name; repeatable");
  add_list(command, "--check", selection_.checks, "NAME",
           "Only this check, as reports name it; repeatable");
  command
      .add_option("--problem-list", selection_.problem_lists,
                  "Skip the jtreg tests listed here too; repeatable")
      ->type_name("FILE")
      ->allow_extra_args(false)
      ->check(CLI::ExistingFile.description(""));
  command.add_option("--shard", shard_, "Make every Nth run, starting with the Ith; I from 0")
      ->type_name("I/N");
}

void PlanFlags::add_combination_flags_to(CLI::App& command) {
  add_list(command, "--tier", tiers_, "LIST", fmt::format("Of {}", fmt::join(kNames<Tier>, ",")));
  add_list(command, "--trigger", triggers_, "LIST",
           fmt::format("Of {}", fmt::join(kNames<Trigger>, ",")));
  command.add_option("--repeat", selection_.repeat, "Make each run N times, with successive seeds")
      ->type_name("N")
      ->check(CLI::Range(1, 1'000'000).description(""));
}

Selection PlanFlags::selection() const {
  Selection selection = selection_;
  selection.tiers = kinds_in<Tier>(tiers_, "--tier");
  selection.triggers = kinds_in<Trigger>(triggers_, "--trigger");
  return selection;
}

Shard PlanFlags::given_shard() const { return shard_.empty() ? Shard{} : parse_shard(shard_); }

Shard PlanFlags::shard() const {
  if (!shard_.empty()) return given_shard();
  const Shard shard = shard_from_environment().value_or(Shard{});
  if (shard.count > 1) {
    fmt::print(stderr, "deoptcheck: shard {}/{}, as the environment asks\n", shard.index,
               shard.count);
  }
  return shard;
}

std::vector<CaseLocation> PlanFlags::cases(const Layout& layout) const {
  return paths_.empty() ? find_builtin_cases(layout.builtin_cases()) : find_cases(paths_);
}

std::vector<fs::path> inputs_of(const PlanFlags& plan, const VmFlags& vms) {
  std::vector<fs::path> inputs = plan.paths();
  inputs.insert(inputs.end(), vms.homes().begin(), vms.homes().end());
  return inputs;
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) {
    std::fprintf(stderr, "deoptcheck: note: %s\n", printable(note).c_str());
  }
}

}  // namespace deoptcheck::runner
