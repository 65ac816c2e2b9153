#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "harness/host/target/target.h"
#include "harness/model/messages.h"
#include "harness/model/reply.h"
#include "support/inflow.h"

namespace deoptcheck {

// The gate was told to stop, so the run has no result.
class Cancelled : public std::exception {};

// A process that hosts one VM. Its directory, its children and it end with this object.
class Worker {
 public:
  using Hook = std::function<HookedClass(const ClassToHook&)>;

  Worker(Target& target, Launch launch, std::function<bool()> cancelled,
         bool asks_for_build = false);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  Target& target() const { return target_; }
  const Launch& launch() const { return launch_; }
  int runs() const { return runs_; }
  bool is_usable() const { return usable_; }

  // Waits for the VM. Throws InputError, with what the VM printed, if it does not start.
  const VmIdentity& identity();

  // Empty if the VM crashes or hangs at it, which the runs will then show.
  Calibration calibrate();

  // With a timeout of 0, only a stall ends the run.
  // Throws InputError if it is the target that has failed.
  Reply run(Request request, double timeout_seconds, const Hook& hook = {});

  // The bytes of the latest run's last trace, if there was one.
  std::string last_trace();

 private:
  using Clock = std::chrono::steady_clock;
  enum class Silence { kEnded, kDeadline };

  std::variant<FromWorker, Silence> receive(Clock::time_point deadline);
  ExitStatus end();
  Death died(const std::optional<Ending>& ending);
  Death hung(Death::Cause cause, std::string message, std::optional<Position> position);

  VmFamily::FileReader own_files() const;
  void add_diverted_output();

  Target& target_;
  Launch launch_;
  std::function<bool()> cancelled_;
  Inflow link_;
  Inflow output_;  // the end of what the VM and the case printed to stderr
  std::unique_ptr<WorkerProcess> process_;
  std::optional<VmIdentity> identity_;
  int runs_ = 0;
  bool usable_ = true;
  bool idle_ = false;
};

}  // namespace deoptcheck
