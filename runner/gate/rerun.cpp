#include "runner/gate/rerun.h"

#include <algorithm>

#include "harness/judge/ruling.h"
#include "results/formats/json_reader.h"

namespace deoptcheck::runner {
namespace {

// The key of a result that stands for all the runs of a case.
RunKey whole_case(const RunKey& key) { return {key.case_name, "", key.vm, key.option_set, {}, {}}; }

Run vanished_run(const RunKey& key, const VmConfig& vm) {
  Run run;
  run.vm = &vm;
  run.refused = std::make_shared<RefusedRun>(RefusedRun{
      {key}, {Reason::kNotRun, "this run failed before, and the plan no longer has it"}});
  return run;
}

}  // namespace

GateSettings gate_settings_of(const Settings& settings) {
  GateSettings kept{settings.vm_options,
                    {},
                    settings.compile_with.empty() ? "" : fs::absolute(settings.compile_with),
                    settings.timeout_seconds,
                    settings.site_budget,
                    settings.sweep_group,
                    settings.firings};
  for (const OptionSet& set : settings.option_sets)
    kept.option_sets.emplace_back(set.name, set.options);
  return kept;
}

Rerun::Rerun(const fs::path& results) : saved_(read_json_report(results)) {
  std::set<std::string> names;
  saved_.results.for_each([&](const RunResult& result) {
    if (!fails_gate(result, saved_)) return;
    failed_.insert(key_of(result));
    repeat_ = std::max(repeat_, result.repetition + 1);
    if (!names.insert(result.case_name).second) return;
    std::error_code unreadable;
    const bool is_there = fs::exists(result.case_path, unreadable);
    cases_.push_back({result.case_name, result.case_path,
                      is_there ? "" : result.case_path + ": the case is no longer there"});
  });
}

void Rerun::fill_in(Settings& settings, bool has_seed) const {
  const GateSettings& saved = saved_.settings;
  if (!has_seed) settings.seed = saved_.seed;
  if (settings.vms.empty()) {
    for (const VmDescription& vm : saved_.vms) settings.vms.emplace_back(vm.home);
  }
  if (settings.option_sets.empty()) {
    for (const auto& [name, options] : saved.option_sets)
      settings.option_sets.push_back({name, options});
  }
  settings.vm_options.insert(settings.vm_options.begin(), saved.vm_options.begin(),
                             saved.vm_options.end());
  if (settings.compile_with.empty()) settings.compile_with = saved.compile_with;
  if (settings.timeout_seconds == 0) settings.timeout_seconds = saved.timeout_seconds;
  if (settings.site_budget == 0) settings.site_budget = saved.site_budget;
  if (settings.sweep_group == 0) settings.sweep_group = saved.sweep_group;
  if (settings.firings == 1) settings.firings = saved.firings;
}

void Rerun::narrow(std::vector<Run>& plan, const std::vector<VmConfig>& vms, bool wants_all) const {
  std::set<RunKey> wanted;
  for (RunKey key : failed_) {
    if (std::ranges::count(vms, key.vm, &VmConfig::id) > 0) {
      wanted.insert(key);
      continue;
    }
    // A pass on Zero, say, would tell nothing about a failure on the server VM.
    bool has_stand_in = false;
    for (const VmConfig& vm : vms) {
      if (!key.vm.starts_with(vm.identity.name + '-')) continue;
      key.vm = vm.id;
      wanted.insert(key);
      has_stand_in = true;
    }
    if (!has_stand_in) wanted.insert(key);
  }
  std::set<RunKey> wanted_cases;
  for (const RunKey& key : wanted) wanted_cases.insert(whole_case(key));

  std::set<RunKey> found;
  std::set<RunKey> bad_cases;
  std::erase_if(plan, [&](const Run& run) {
    const RunKey key = key_of(run.name());
    const bool is_bad = run.refused &&
                        verdict_for(run.refused->refusal.reason) == Verdict::kError &&
                        wanted_cases.contains(key);
    if (!is_bad && !wanted.contains(key) && !wanted.contains(whole_case(key))) return true;
    if (is_bad) bad_cases.insert(key);
    found.insert({key, whole_case(key)});
    return false;
  });
  for (const RunKey& key : wanted) {
    if (!wants_all || found.contains(key) || bad_cases.contains(whole_case(key))) continue;
    plan.push_back(vanished_run(key, vms.front()));
  }
}

}  // namespace deoptcheck::runner
