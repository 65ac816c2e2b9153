#pragma once

#include <memory>

#include "harness/host/target/vm_install.h"
#include "harness/model/launch.h"
#include "support/process.h"

namespace deoptcheck {

// A worker's process and its directory, which both end with this object.
class WorkerProcess {
 public:
  virtual ~WorkerProcess() = default;

  virtual std::string directory() const = 0;
  // Of a file in that directory: the last `limit` bytes, or "" if it is not there.
  virtual std::string read_end_of(const char* name, size_t limit) = 0;
  virtual void send_quit_signal() = 0;
  // Ends the process in such a way that the system logs its stack, where it has such a log.
  virtual void abort_for_log() {}
  virtual bool has_ended() const = 0;
  virtual ExitStatus kill() = 0;
};

// Where workers run: this machine, or a device. It can be used from several threads. Each of its
// failures is an InputError, since none is the VM's fault.
class Target {
 public:
  virtual ~Target() = default;

  // As --target takes it. Empty for this machine.
  virtual std::string name() const = 0;
  // With an empty path, the target's default VM.
  virtual VmInstall find_vm(const fs::path& path, const std::string& variant) = 0;
  // The path under which workers can read a file or directory of this machine.
  virtual std::string stage(const fs::path& path) = 0;
  virtual std::string shim() = 0;
  // `link` becomes the worker's link, and `output` its stdout and stderr.
  virtual std::unique_ptr<WorkerProcess> start_worker(const Launch& launch, int link,
                                                      int output) = 0;

  // Runs the words in a directory of the target, with these NAME=VALUE entries added.
  virtual Command command_in(const std::string& directory,
                             const std::vector<std::string>& environment,
                             const std::vector<std::string>& words) = 0;
  virtual bool has_file(const fs::path& path) = 0;
  // Copies a file of this machine into a directory that stage() has given.
  virtual void put(const fs::path& /*file*/, const fs::path& /*copy*/) {}
  // What the system has logged of a crash of the last process that was started in the directory.
  virtual std::string crash_log_of(const std::string& /*directory*/) { return ""; }

  // Asked before a VM is blamed: throws if the target itself has failed.
  virtual void require_health() = 0;
  virtual bool is_lost() const = 0;
};

// NAME=VALUE entries that a worker needs from its start, on a system that is not Android.
std::vector<std::string> worker_environment(const Launch& launch);

}  // namespace deoptcheck
