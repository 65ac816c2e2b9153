#include "fuzz/campaign/triage.h"

#include <fmt/format.h>

#include <algorithm>

#include "fuzz/reduce/signature.h"
#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck::fuzz {
namespace {

constexpr size_t kExamplesKept = 5;

// The task for one run, on its VM alone.
ReductionTask task_for(const RunResult& example, const std::vector<VmConfig>& vms,
                       ReductionTask task) {
  const auto vm = std::ranges::find_if(vms, [&](const VmConfig& known) {
    return known.id == example.vm && known.option_set == example.option_set;
  });
  if (vm == vms.end()) throw InputError("the journal names an unknown VM, " + example.vm);
  task.settings.vms = {path_to_name(*vm)};
  task.settings.vm_options = vm->options;
  task.settings.option_sets.clear();
  task.settings.diagnoses = false;
  task.location = {example.case_name, example.case_path};
  task.selection = {};
  if (example.tier && example.trigger) {
    task.selection.checks = {example.check};
    task.selection.tiers = {*example.tier};
    task.selection.triggers = {*example.trigger};
  }
  return task;
}

bool repeats_in_fresh_vm(const Layout& layout, Workbench& compiler, const ReductionTask& task,
                         const RunResult& example) {
  Workbench bench(layout, task.settings);
  Workbench::Plan plan = bench.plan(task.location, task.selection, compiler);
  for (int left = example.trigger == Trigger::kAsync ? 3 : 1; left > 0; --left) {
    for (const Run& run : plan.runs()) {
      RunResult again = plan.execute(run);
      // A journal that kept no symptom has only the verdict to go by.
      if (example.diagnosis.symptom.empty()) again.diagnosis.symptom.clear();
      if (symptom_of(again) == symptom_of(example)) return true;
    }
  }
  return false;
}

void save(const Finding& finding, const RunResult& shown) {
  const Description json = {{"signature", finding.signature},
                            {"status", finding.status},
                            {"reduced", finding.is_reduced},
                            {"explanation", explain(shown)},
                            {"programs", finding.programs}};
  write_file(finding.directory / "finding.json",
             json.dump(2, ' ', false, Description::error_handler_t::replace) + '\n');
}

// Only a reduction is worth keeping: the rest is quick, and there may be new examples by now.
bool adopt_earlier_reduction(Finding& finding) {
  const fs::path file = finding.directory / "finding.json";
  if (!fs::exists(file)) return false;
  Description json = Description::parse(read_file(file, 64 * kMiB), nullptr, false);
  if (!json.is_object() || !json["status"].is_string()) return false;
  if (json["reduced"] != true) return false;
  finding.is_reduced = true;
  finding.status = json["status"];
  json["programs"] = finding.programs;
  write_file(file, json.dump(2) + '\n');
  return true;
}

void reduce_finding(const Layout& layout, Workbench& compiler, Finding& finding,
                    ReductionTask task) {
  // What an interrupted reduction has reached is where the next one starts.
  task.out = finding.directory / "reduced";
  const bool has_earlier_case = fs::exists(task.out / "case.json");
  if (has_earlier_case) {
    task.location.path = task.out;
    task.selection = {};
    task.settings.vm_options.clear();
    task.settings.site_budget = 0;
  }
  try {
    const std::optional<Reduction> reduction = reduce(layout, task, compiler);
    if (!reduction) throw InputError("it did not fail again");
    finding.is_reduced = true;
    finding.status = fmt::format("reduced to {} lines", reduction->files.lines());
    save(finding, reduction->failure);
  } catch (const InputError& error) {
    if (!has_earlier_case) fs::remove_all(task.out);
    finding.status = fmt::format("confirmed, but not reduced: {}", error.what());
    save(finding, finding.examples.front());
  }
}

}  // namespace

const Finding& Triage::add(const RunResult& result) {
  const std::string signature = signature_of(result);
  Finding& finding = findings_[signature];
  finding.signature = signature;
  finding.directory = directory_ / fmt::format("{}-{}", name_of(result.verdict()),
                                               Hash().add(signature).hex().substr(0, 8));
  if (finding.programs.empty() || finding.programs.back() != result.case_name) {
    finding.programs.push_back(result.case_name);
    if (finding.examples.size() < kExamplesKept) finding.examples.push_back(result);
  }
  return finding;
}

void Triage::settle(const Layout& layout, Workbench& campaign, const ReductionTask& common) {
  const std::vector<VmConfig>& vms = campaign.session().vms();
  for (auto& entry : findings_) {
    Finding& finding = entry.second;
    if (adopt_earlier_reduction(finding)) continue;
    common.report("triage: " + finding.signature);
    const auto confirmed = std::ranges::find_if(finding.examples, [&](const RunResult& example) {
      return repeats_in_fresh_vm(layout, campaign, task_for(example, vms, common), example);
    });
    const bool is_confirmed = confirmed != finding.examples.end();
    if (is_confirmed) std::iter_swap(confirmed, finding.examples.begin());
    const RunResult& example = finding.examples.front();
    finding.status = is_confirmed ? "confirmed in a fresh VM" : "not seen again in a fresh VM";
    CaseFiles::read({example.case_name, example.case_path}).write(finding.directory / "original");
    save(finding, example);
    // Any program can be shrunk until it proves nothing, so a missing proof is not reduced.
    if (is_confirmed && is_vm_failure(example) && common.seconds > 0) {
      reduce_finding(layout, campaign, finding, task_for(example, vms, common));
    }
  }
}

}  // namespace deoptcheck::fuzz
