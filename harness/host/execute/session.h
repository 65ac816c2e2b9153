#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "harness/host/build/class_hooker.h"
#include "harness/host/execute/artifacts.h"
#include "harness/host/execute/worker.h"
#include "harness/host/plan/plan.h"
#include "harness/host/target/scratch.h"
#include "harness/judge/dossier.h"
#include "support/layout.h"

namespace deoptcheck {

struct OptionSet {
  std::string name;
  std::vector<std::string> options;
};

struct Settings {
  std::vector<fs::path> vms;         // with none, the default VM
  bool names_vms = false;            // the user chose them
  std::vector<std::string> targets;  // adb or adb:SERIAL; with none, this machine
  std::vector<std::string> vm_options;
  std::vector<OptionSet> option_sets;
  fs::path compile_with;
  fs::path artifacts;
  uint64_t seed = 1;
  double timeout_seconds = 0;  // for a run; with 0, only a stall is a timeout
  int site_budget = 0;
  int sweep_group = 0;
  int firings = 1;
  std::vector<std::string> packages;  // the rest is for jtreg tests and commands
  std::vector<Scope> places;
  int least_percent_proven = 0;
  bool has_controls = true;
  std::function<void(const std::string&)> announce_rerun = [](const std::string& /*why*/) {};

  std::string gdb_stop;  // where each attempt is stopped under gdb; see Request::stop_at
  size_t idle_workers = 4;
  bool uses_cache = true;  // otherwise what is built goes when the session ends
  Doubt doubt = Doubt::kFull;
  bool diagnoses = true;  // whether a failure is repeated alone and under other options
  std::function<bool()> cancelled = [] { return false; };
};

// What the runs of one gate share: its VMs, its idle workers and its directories. It can be used
// from several threads.
class Session {
 public:
  // Starts each VM once. Throws InputError if one cannot be found, started or understood.
  Session(Layout layout, Settings settings);

  const Settings& settings() const { return settings_; }
  const std::vector<VmConfig>& vms() const { return vms_; }
  std::vector<VmDescription> describe_vms() const;
  CaseBuilder& builder() { return builder_; }
  ClassHooker& hooker() { return hooker_; }
  const Layout& layout() const { return layout_; }
  Scratch& scratch() { return scratch_; }
  // Empty unless attempts are to run under gdb.
  std::string gdb_script_for(const VmConfig& vm) const;
  Artifacts& artifacts() { return artifacts_; }

  Launch launch_of(const VmConfig& vm, const std::vector<std::string>& case_options,
                   Compilation compilation) const;
  // The interpreter that gives the expected results: the trusted JDK's if the user named one of
  // the same Java release, or else that of the VM itself.
  Launch reference_launch(const VmConfig& vm, const PreparedCase& prepared) const;

  std::unique_ptr<Worker> new_worker(const Launch& launch);
  // An idle worker that was given back with the same owner, or else a new one.
  std::unique_ptr<Worker> take_worker(const Launch& launch, const void* owner);
  void give_back(std::unique_ptr<Worker> worker, const void* owner);

 private:
  void open_targets();
  void start_vms();
  void start_on_each_target(VmConfig& vm);
  std::unique_ptr<Worker> calibrate(VmConfig& vm, Target& target);

  Layout layout_;
  Settings settings_;
  std::vector<TrustedJdk> trusted_;
  Scratch scratch_;
  CaseBuilder builder_;
  ClassHooker hooker_;
  Artifacts artifacts_;
  std::vector<std::unique_ptr<Target>> targets_;
  std::atomic<size_t> workers_started_{0};
  std::vector<VmConfig> vms_;
  std::mutex idle_mutex_;
  std::list<std::pair<const void*, std::unique_ptr<Worker>>> idle_;  // the latest first
};

}  // namespace deoptcheck
