#pragma once

#include <functional>
#include <memory>

#include "harness/host/formats/discovery.h"
#include "harness/host/plan/combinations.h"
#include "harness/host/plan/selection.h"
#include "harness/host/target/vm_install.h"
#include "harness/model/messages.h"
#include "harness/model/refusal.h"
#include "results/model/report.h"

namespace deoptcheck {

// One column of the matrix: a VM with a set of options.
struct VmConfig {
  VmInstall install;
  VmIdentity identity;
  std::string id;
  std::string option_set;
  std::vector<std::string> options;
  std::vector<std::string> habits = {};
};

// A case that is bad, or that the VM cannot run.
struct RefusedRun {
  RunName name;
  Refusal refusal;
};

struct Run {
  const VmConfig* vm = nullptr;
  std::shared_ptr<const PreparedCase> prepared = {};
  const PreparedCheck* check = nullptr;
  Combination combination{};
  int repetition = 0;
  // In place of all the above but the VM.
  std::shared_ptr<const RefusedRun> refused = {};
  // All the chosen runs of the case on this VM, in any shard. One of them must have a proof.
  std::shared_ptr<const std::vector<Run>> siblings = {};

  // In place of a prepared case: an action of a jtreg test, or else a command.
  std::shared_ptr<const RunName> workload_name = {};
  std::shared_ptr<const jtreg::Test> test = {};
  const jtreg::Action* action = nullptr;
  std::vector<std::string> command = {};

  RunName name() const;
};

// Reads and builds the cases. A bad one becomes an error among the runs. Planning ends early once
// `cancelled` says so. Throws InputError if some of the selection's names match and another does
// not.
std::vector<Run> make_plan(const std::vector<CaseLocation>& cases, const std::vector<VmConfig>& vms,
                           const Selection& selection, CaseBuilder& builder,
                           const std::function<bool()>& cancelled);

// The runs of one command.
std::vector<Run> plan_command(const std::vector<std::string>& command,
                              const std::vector<VmConfig>& vms, const Selection& selection);

}  // namespace deoptcheck
