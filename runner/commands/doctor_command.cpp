#include <fmt/format.h>

#include <set>

#include "harness/host/execute/executor.h"
#include "harness/host/target/adb.h"
#include "harness/host/target/adb_target.h"
#include "runner/commands/commands.h"
#include "runner/commands/plan_flags.h"
#include "support/error.h"
#include "support/temp_chain.h"

namespace deoptcheck::runner {
namespace {

// It has a loop and then Deopt.here(), so that every tier applies.
constexpr const char* kTrialCase = "osr/after-loop";

void say(const std::string& line) { std::printf("%s\n", printable(line).c_str()); }

void show_directories() {
  say("Temp directories, in the order they are tried:");
  for (const fs::path& directory : temp_chain()) {
    const std::string problem = temp_directory_problem(directory);
    say(fmt::format("  {}: {}", directory.string(), problem.empty() ? "usable" : problem));
  }
  say("Cache: " + user_cache_directory().string());
}

void show_compilers(const Settings& settings) {
  say("Compilers for cases:");
  for (const TrustedJdk& jdk : settings.compile_with.empty()
                                   ? default_trusted_jdks()
                                   : std::vector{trusted_jdk_at(settings.compile_with)}) {
    say(fmt::format("  javac {} in {}", jdk.version, jdk.home.string()));
  }
}

std::vector<fs::path> installed_vms() {
  std::vector<fs::path> found;
  std::set<fs::path> libraries;
  const auto add = [&](const auto& path_of) {
    try {
      const VmInstall install = locate_vm(path_of());
      if (libraries.insert(fs::canonical(install.library)).second) found.push_back(install.home);
    } catch (const InputError&) {
      // Only what is there is listed.
    }
  };
  add(default_vm_path);
  std::error_code none_installed;
  const std::set<fs::path> homes(fs::directory_iterator("/usr/lib/jvm", none_installed), {});
  for (const fs::path& home : homes) add([&] { return home; });
  return found;
}

// What a VM can do is found by doing it.
bool examine_vm(const Layout& layout, Settings settings, const fs::path& path) {
  try {
    settings.vms.assign(path.empty() ? 0 : 1, path);
    Session session(layout, std::move(settings));
    Selection selection;
    selection.triggers = {Trigger::kInside};
    const std::vector<Run> plan =
        make_plan(find_cases({layout.builtin_cases() / kTrialCase}), session.vms(), selection,
                  session.builder(), session.settings().cancelled);
    say(fmt::format("  {} in {}", session.vms().front().id,
                    session.vms().front().install.given.string()));
    Executor executor(session);
    bool is_usable = true;
    for (const Run& run : plan) {
      const RunResult result = executor.execute(run);
      const char* success = result.deopts.empty() ? "traces" : "deoptimizes, with proof";
      say(fmt::format("    {:12} {}", name_of(result.tier),
                      result.verdict() == Verdict::kPass
                          ? success
                          : fmt::format("{}: {}", name_of(result.verdict()), result.message)));
      is_usable &= result.verdict() != Verdict::kError;
    }
    return is_usable;
  } catch (const InputError& error) {
    say(fmt::format("  {}", error.what()));
    return false;
  }
}

void show_device(const Layout& layout, const std::string& serial) {
  const DeviceFacts facts = probe_device(layout, serial);
  say(facts.abi.empty()
          ? fmt::format("Device {}: {}, not Android", serial, facts.machine)
          : fmt::format("Device {}: {}, API level {}", serial, facts.abi, facts.api_level));
  for (const auto& [directory, problem] : facts.temp_directories) {
    say(fmt::format("  {}: {}", directory, problem.empty() ? "usable" : problem));
  }
}

bool examine_device(const Layout& layout, Settings settings, const std::string& serial) {
  settings.targets = {"adb:" + serial};
  try {
    show_device(layout, serial);
  } catch (const InputError& error) {
    say(error.what());
    return false;
  }
  bool is_usable = true;
  for (const fs::path& vm : settings.vms.empty() ? std::vector{fs::path()} : settings.vms) {
    is_usable &= examine_vm(layout, settings, vm);
  }
  return is_usable;
}

// Asking starts adb's server, which then stays and scans for devices, so that takes --target.
int examine_devices(const Settings& settings) {
  bool are_usable = true;
  for (const std::string& serial : choose_adb_devices(settings.targets)) {
    are_usable &= examine_device(Layout::of_this_program(), settings, serial);
  }
  return are_usable ? 0 : 2;
}

int run_doctor(const VmFlags& flags) {
  const Settings settings = flags.settings();
  show_directories();
  show_compilers(settings);
  if (!settings.targets.empty()) return examine_devices(settings);
  say(find_on_path("adb") ? "Devices: add --target adb to examine them"
                          : "Devices: none, since there is no adb on PATH");
  say("VMs:");
  const std::vector<fs::path> vms = settings.vms.empty() ? installed_vms() : settings.vms;
  size_t usable = 0;
  for (const fs::path& vm : vms)
    usable += examine_vm(Layout::of_this_program(), settings, vm) ? 1 : 0;
  if (vms.empty()) say("  none: give --vm, set JAVA_HOME, or put java on PATH");
  return usable >= std::max<size_t>(1, settings.vms.size()) ? 0 : 2;
}

}  // namespace

void add_doctor_command(CLI::App& app, Action& chosen) {
  CLI::App* command = app.add_subcommand(
      "doctor", "Show the VMs, devices and temp directories found, and what each can do");
  auto flags = std::make_shared<VmFlags>();
  flags->add_to(*command);
  command->callback([&chosen, flags] { chosen = [flags] { return run_doctor(*flags); }; });
}

}  // namespace deoptcheck::runner
