#include "harness/host/execute/session.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/build/dexer.h"
#include "harness/host/target/adb.h"
#include "harness/host/target/adb_target.h"
#include "harness/host/target/local_target.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

// Classes and compiled code pile up in a worker, however well its cases behave.
constexpr int kRunsOfOneWorker = 1000;
constexpr int kRunsWithoutFreeing = 40;

}  // namespace

Session::Session(Layout layout, Settings settings)
    : layout_(std::move(layout)),
      settings_(std::move(settings)),
      trusted_(trusted_jdks(settings_.compile_with)),
      builder_(layout_, trusted_, settings_.uses_cache ? user_cache_directory() : fs::path(),
               scratch_.path(), settings_.cancelled),
      hooker_(layout_, trusted_.front(), scratch_.path(), settings_.cancelled),
      artifacts_(settings_.artifacts, layout_.program()) {
  open_targets();
  if (settings_.vms.empty()) settings_.vms.push_back(targets_.front()->find_vm({}, "").given);
  if (settings_.option_sets.empty()) settings_.option_sets.emplace_back();
  start_vms();
}

void Session::open_targets() {
  if (settings_.targets.empty()) return targets_.push_back(make_local_target(layout_, scratch_));
  for (const std::string& serial : choose_adb_devices(settings_.targets)) {
    targets_.push_back(make_adb_target(layout_, serial));
  }
}

// Gives a worker that has the VM's habits, and sets those.
std::unique_ptr<Worker> Session::calibrate(VmConfig& vm, Target& target) {
  const auto start = [&] {
    return std::make_unique<Worker>(target, launch_of(vm, {}, Compilation::kForced),
                                    settings_.cancelled, true);
  };
  vm.habits.clear();
  std::unique_ptr<Worker> worker = start();
  Calibration found = worker->calibrate();
  // A VM under stress options may drop the known method's code at any moment.
  if (!found.mismatch.empty()) found = (worker = start())->calibrate();
  target.require_health();
  if (!found.mismatch.empty()) {
    throw InputError(fmt::format("{}{}{}: deoptcheck does not understand this VM: {}",
                                 target.name(), target.name().empty() ? "" : ": ",
                                 vm.install.library.string(), found.mismatch));
  }
  vm.habits = std::move(found.habits);
  return worker->is_usable() && vm.habits.empty() ? std::move(worker) : start();
}

// Runs go to whichever device is free, which is fair only if all have the same VM.
void Session::start_on_each_target(VmConfig& vm) {
  for (const std::unique_ptr<Target>& target : targets_) {
    const std::vector<std::string> habits_so_far = vm.habits;
    std::unique_ptr<Worker> worker = calibrate(vm, *target);
    const VmIdentity& identity = worker->identity();
    if (target != targets_.front() && identity.version != vm.identity.version) {
      throw InputError(fmt::format("{} has the VM {}, but {} has {}: choose with --target",
                                   targets_.front()->name(), vm.identity.version, target->name(),
                                   identity.version));
    }
    // Every ART tells the same version.
    if (target != targets_.front() && vm.habits != habits_so_far) {
      throw InputError(fmt::format("the VMs of {} and {} behave differently: choose with --target",
                                   targets_.front()->name(), target->name()));
    }
    vm.identity = identity;
    give_back(std::move(worker), nullptr);
  }
}

void Session::start_vms() {
  std::map<std::string, std::vector<fs::path>> namesakes;
  for (const fs::path& path : settings_.vms) {
    for (const OptionSet& set : settings_.option_sets) {
      VmConfig vm{{}, {}, "", set.name, settings_.vm_options};
      vm.options.insert(vm.options.end(), set.options.begin(), set.options.end());
      vm.install = targets_.front()->find_vm(path, take_vm_variant(vm.options));
      if (std::ranges::any_of(vms_, [&](const VmConfig& other) {
            return other.install.library == vm.install.library && other.option_set == set.name;
          })) {
        continue;
      }
      if (vm.install.family().runs_dex()) {
        vm.install.dexer = find_dexer(vm.install.home);
        vm.install.runtime_dex = builder_.build_runtime_dex(vm.install.dexer);
      }
      start_on_each_target(vm);

      vm.id = vm.identity.name + '-' + vm.identity.version;
      std::vector<fs::path>& homes = namesakes[vm.id];
      const size_t rank = std::ranges::find(homes, vm.install.home) - homes.begin();
      if (rank == homes.size()) homes.push_back(vm.install.home);
      if (rank > 0) vm.id += fmt::format("-{}", rank + 1);
      vms_.push_back(std::move(vm));
    }
  }
}

std::vector<VmDescription> Session::describe_vms() const {
  std::vector<VmDescription> all;
  for (const VmConfig& vm : vms_) {
    const VmDescription described{vm.id, vm.install.home, vm.identity.version, vm.identity.build};
    if (std::ranges::find(all, described) == all.end()) all.push_back(described);
  }
  return all;
}

std::string Session::gdb_script_for(const VmConfig& vm) const {
  if (settings_.gdb_stop.empty()) return "";
  return layout_.data("gdb") / fmt::format("{}.gdb", vm.install.family().name());
}

Launch Session::launch_of(const VmConfig& vm, const std::vector<std::string>& case_options,
                          Compilation compilation) const {
  Launch launch{std::string(vm.install.family().name()),
                vm.install.library,
                layout_.shim(),
                layout_.runtime_jar(),
                case_options,
                compilation};
  if (!vm.install.runtime_dex.empty()) launch.runtime_jar = vm.install.runtime_dex;
  launch.enables_assertions = true;
  launch.habits = vm.habits;
  launch.options.insert(launch.options.end(), vm.options.begin(), vm.options.end());
  return launch;
}

Launch Session::reference_launch(const VmConfig& vm, const PreparedCase& prepared) const {
  Launch launch = launch_of(vm, prepared.source.vm_options, Compilation::kNever);
  const TrustedJdk& trusted = trusted_.front();
  // Another Java release has another library, whose messages and orders may rightly differ.
  const bool is_like_a_jdk = settings_.targets.empty() && !vm.install.family().runs_dex();
  if (is_like_a_jdk && !settings_.compile_with.empty() && trusted.release == vm.identity.release) {
    launch.vm_library = locate_vm(trusted.home).library;
    launch.options.insert(launch.options.begin(), vm.install.family().lenient_option());
  }
  std::erase_if(launch.options, [](const std::string& option) {
    return option == "-XX:+LogCompilation" || option.starts_with("-XX:LogFile=");
  });
  return launch;
}

std::unique_ptr<Worker> Session::new_worker(const Launch& launch) {
  // Each in turn. If all are lost, the last one says why.
  Target* target = nullptr;
  for (size_t i = 0, first = workers_started_++; i < targets_.size(); ++i) {
    target = targets_[(first + i) % targets_.size()].get();
    if (!target->is_lost()) break;
  }
  return std::make_unique<Worker>(*target, launch, settings_.cancelled);
}

std::unique_ptr<Worker> Session::take_worker(const Launch& launch, const void* owner) {
  {
    const std::lock_guard lock(idle_mutex_);
    for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
      if (idle->first != owner || idle->second->launch() != launch) continue;
      if (idle->second->target().is_lost()) continue;
      std::unique_ptr<Worker> worker = std::move(idle->second);
      idle_.erase(idle);
      return worker;
    }
  }
  return new_worker(launch);
}

void Session::give_back(std::unique_ptr<Worker> worker, const void* owner) {
  if (!worker->is_usable()) return;
  if (worker->runs() >=
      (worker->identity().can.frees_code ? kRunsOfOneWorker : kRunsWithoutFreeing))
    return;
  const std::lock_guard lock(idle_mutex_);
  idle_.emplace_front(owner, std::move(worker));
  if (idle_.size() <= settings_.idle_workers) return;
  // Ended once the lock is released.
  worker = std::move(idle_.back().second);
  idle_.pop_back();
}

}  // namespace deoptcheck
