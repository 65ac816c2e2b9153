#pragma once

#include "harness/host/execute/diagnosis.h"
#include "harness/host/execute/session.h"
#include "harness/host/execute/stress_executor.h"

namespace deoptcheck {

// Takes a run from the plan to the judge, and its result from there to the report. It can be used
// from several threads.
class Executor {
 public:
  explicit Executor(Session& session);
  Executor(const Settings& settings, Artifacts& artifacts, std::unique_ptr<Workers> workers);

  // Throws only Cancelled.
  RunResult execute(const Run& run);
  // Whatever the case expects. Throws InputError too.
  std::variant<Outcome, Refusal> ask_interpreter(const Run& run);

 private:
  // What the runs of one case on one VM have done for its proof.
  struct Standing {
    bool is_proven = false;
    std::map<std::tuple<const PreparedCheck*, Tier, Trigger>, bool> owes_proof;
  };
  using Siblings = std::weak_ptr<const std::vector<Run>>;

  RunResult decide(const Run& run);
  void keep_artifacts(const Run& run, Inquiry::Closed& closed);
  bool is_case_proven(const Run& run);
  Standing standing_of(const Run& run);
  void note_standing(const Siblings& siblings, const Run& run, const RunResult& result);

  const Settings& settings_;
  Artifacts& artifacts_;
  std::unique_ptr<Workers> workers_;
  Inquiry inquiry_;
  Diagnostician diagnostician_;
  std::optional<StressExecutor> stress_;  // only with real VMs
  std::mutex mutex_;
  std::map<Siblings, Standing, std::owner_less<>> standings_;
};

}  // namespace deoptcheck
