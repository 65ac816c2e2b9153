#pragma once

#include <map>
#include <mutex>

#include "fuzz/source/case_files.h"
#include "harness/host/execute/executor.h"

namespace deoptcheck::fuzz {

// A session for cases that are seen once: nothing of them stays in a cache. It can be used from
// several threads.
class Workbench {
 public:
  // The runs of one case. What was built for them goes with the last plan that uses it.
  class Plan {
   public:
    Plan(Session& session, Workbench& compiler, std::vector<Run> runs)
        : compiler_(compiler), runs_(std::move(runs)), executor_(session) {}
    ~Plan();
    Plan(const Plan&) = delete;
    Plan& operator=(const Plan&) = delete;

    const std::vector<Run>& runs() const { return runs_; }
    RunResult execute(const Run& run) { return executor_.execute(run); }

   private:
    Workbench& compiler_;
    std::vector<Run> runs_;
    Executor executor_;
  };

  // Throws InputError.
  Workbench(const Layout& layout, Settings settings);

  Session& session() { return session_; }
  // Each throws Cancelled. A fresh VM need not cost a fresh javac: `compiler` lends its own.
  Plan plan(const CaseLocation& location, const Selection& selection);
  Plan plan(const CaseLocation& location, const Selection& selection, Workbench& compiler);

 private:
  Session session_;
  std::mutex builder_mutex_;
  // Equal programs share a jar. The mutex guards this too.
  std::map<fs::path, int64_t> runs_by_jar_;
};

// What to give --vm to get this VM again.
fs::path path_to_name(const VmConfig& vm);

// Whether the VM gave a wrong result, crashed or hung, where the reference interpreter did not.
bool is_vm_failure(const RunResult& result);

}  // namespace deoptcheck::fuzz
