#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "harness/host/target/target.h"
#include "harness/model/messages.h"

namespace deoptcheck {

// The gate was told to stop, so the run has no result.
class Cancelled : public std::exception {};

// How one request ended.
struct Reply {
  std::optional<Observation> observation;
  // Otherwise the worker is gone:
  Verdict verdict = Verdict::kCrash;
  std::string message;
  std::optional<Position> position;
  std::string log_name;
  std::string log;  // the VM's error log, or its threads' stacks
};

// A process that hosts one VM. Its directory, its children and it end with this object.
class Worker {
 public:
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

  // With a timeout of 0, only a stall ends the run.
  // Throws InputError if it is the target that has failed.
  Reply run(Request request, double timeout_seconds);

  // The bytes of the latest run's last trace, if there was one.
  std::string last_trace();

 private:
  using Clock = std::chrono::steady_clock;
  enum class Silence { kEnded, kDeadline };

  std::variant<FromWorker, Silence> receive(Clock::time_point deadline);
  bool poll_once(int milliseconds);
  ExitStatus end();
  Reply died(const std::optional<Ending>& ending);
  Reply hung(std::string message, std::optional<Position> position);

  VmFamily::FileReader own_files() const;
  void add_diverted_output();

  Target& target_;
  Launch launch_;
  std::function<bool()> cancelled_;
  Fd link_;
  Fd output_pipe_;
  std::unique_ptr<WorkerProcess> process_;
  std::string received_;
  std::string output_;  // the end of what the VM and the case printed to stderr
  std::optional<VmIdentity> identity_;
  int runs_ = 0;
  bool usable_ = true;
  bool idle_ = false;
};

}  // namespace deoptcheck
