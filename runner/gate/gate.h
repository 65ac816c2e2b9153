#pragma once

#include <chrono>
#include <functional>

#include "results/formats/gate_listener.h"
#include "runner/gate/known_failures.h"
#include "runner/gate/report_files.h"
#include "runner/gate/scheduler.h"

namespace deoptcheck::runner {

struct GateOptions {
  ReportFiles reports;
  fs::path known_failures;  // may be empty
  int jobs = available_processors();
  bool allow_unproven = false;
  bool fail_fast = false;
};

// Takes a front end's runs to an exit status: shards and schedules them, marks the known failures,
// tells the listener and writes the reports.
class Gate {
 public:
  // Make it before anything else that can fail: from here on no earlier report is left under the
  // reports' names, and signals ask for a stop. No report may replace one of the `inputs`. Throws
  // InputError.
  Gate(GateOptions options, std::vector<fs::path> inputs, GateListener& listener);

  // Before run(), the front end fills in what is tested: the shard, VMs, seed and settings.
  Report& report() { return report_; }

  // Makes the shard's part of the whole plan. `execute` gets a run's place in that plan, is called
  // from several threads, and throws Cancelled if it is stopped. Any other exception is
  // printed, and leaves the gate incomplete.
  void run(const std::vector<RunName>& plan, const std::function<RunResult(size_t)>& execute);

  // Writes the reports and gives the exit status. Without run(), the gate is incomplete.
  int finish();

 private:
  GateOptions options_;
  GateListener& listener_;
  KnownFailures known_;
  Report report_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace deoptcheck::runner
