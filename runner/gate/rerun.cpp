#include "runner/gate/rerun.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/judge/ruling.h"
#include "results/formats/json_reader.h"
#include "support/error.h"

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

bool is_selected(const RunKey& key, const Selection& selection) {
  return selection.has_case(key.case_name) &&
         (!key.tier || !key.trigger || selection.has_run(key.check, *key.tier, *key.trigger));
}

}  // namespace

Rerun::Rerun(const fs::path& results) : saved_(read_json_report(results)) {
  std::set<std::string> names;
  saved_.results.for_each([&](const RunResult& result) {
    saved_cases_.insert(result.case_name);
    saved_checks_.insert(result.check);
    if (!fails_gate(result, saved_)) return;
    Verdict& verdict = failed_.try_emplace(key_of(result), result.verdict()).first->second;
    if (verdict == Verdict::kUnproven) verdict = result.verdict();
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

void Rerun::require_known_names(const Selection& selection) const {
  for (const std::string& glob : selection.case_globs) {
    Selection alone;
    alone.case_globs = {glob};
    if (std::ranges::none_of(saved_cases_,
                             [&](const auto& name) { return alone.has_case(name); })) {
      throw InputError(fmt::format(R"(--filter: "{}" matches no case of the saved results)", glob));
    }
  }
  for (const std::string& check : selection.checks) {
    if (saved_checks_.contains(check)) continue;
    throw InputError(fmt::format(R"(--check: the saved results have no check named "{}")", check));
  }
}

void Rerun::narrow(std::vector<Run>& plan, const std::vector<VmConfig>& vms,
                   const Selection& selection) {
  for (const auto& [saved_key, verdict] : failed_) {
    RunKey key = saved_key;
    if (std::ranges::count(vms, key.vm, &VmConfig::id) == 0) {
      // A pass on Zero, say, would tell nothing about a failure on the server VM.
      for (const VmConfig& vm : vms) {
        if (!saved_key.vm.starts_with(vm.identity.name + '-')) continue;
        key.vm = vm.id;
        wanted_.emplace(key, verdict);
      }
    }
    wanted_.emplace(key, verdict);
  }
  std::set<RunKey> wanted_cases;
  for (const auto& [key, verdict] : wanted_) wanted_cases.insert(whole_case(key));

  std::set<RunKey> found;
  std::set<RunKey> refused_cases;
  std::erase_if(plan, [&](const Run& run) {
    const RunKey key = key_of(run.name());
    // It stands for all of the case's failures, and says why they cannot be run.
    if (run.refused && wanted_cases.contains(key)) {
      refused_cases.insert(key);
    } else if (!wanted_.contains(key) && !wanted_.contains(whole_case(key))) {
      return true;
    }
    found.insert({key, whole_case(key)});
    return false;
  });
  for (const auto& [key, verdict] : wanted_) {
    if (!is_selected(key, selection) || found.contains(key) ||
        refused_cases.contains(whole_case(key)))
      continue;
    plan.push_back(vanished_run(key, vms.front()));
  }
}

RunResult Rerun::refuse_untried(RunResult result, bool allows_unproven) const {
  const bool is_skipped = result.verdict() == Verdict::kSkipped;
  if (!is_skipped && !(allows_unproven && result.verdict() == Verdict::kUnproven)) return result;
  if (result.tier) {
    const auto before = wanted_.find(key_of(result));
    if (before == wanted_.end()) return result;
    // All that it lacked was a proof, which its case now has or the command line waives.
    const bool was_made = !is_skipped || (result.reason() && is_miss(*result.reason()));
    if (was_made && before->second == Verdict::kUnproven) return result;
  }
  RunResult refused =
      judge(result, {Reason::kNotRun, fmt::format("this failed before, and is now {}: {}",
                                                  name_of(result.verdict()), result.message)});
  refused.reproduce = result.reproduce;
  return refused;
}

std::vector<std::string> Rerun::notes(const GateSettings& settings) const {
  std::vector<std::string> notes;
  if (!saved_.complete) {
    notes.emplace_back(
        "the saved gate is incomplete, and the runs that it never made are left out");
  }
  if (saved_.settings.environment != settings.environment) {
    notes.emplace_back("the saved gate had another JAVA_TOOL_OPTIONS or _JAVA_OPTIONS");
  }
  return notes;
}

}  // namespace deoptcheck::runner
