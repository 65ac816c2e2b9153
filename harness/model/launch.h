#pragma once

#include <string>
#include <vector>

namespace deoptcheck {

// Who decides what the VM compiles.
enum class Compilation {
  kForced,
  kForcedLoops,     // for a VM that must be prepared at its start to enter loops at once
  kForcedBaseline,  // for one that must be told at its start which compiler to use
  kShared,          // the VM compiles what it sees fit, and the harness what it needs besides
  kSharedBaseline,
  kVmDecides,
  kNever,
};

// What the agent can do besides tracing.
enum class Debugging { kNone, kMonitors, kAll };

// How to start a VM. Workers with equal launches can stand in for each other.
struct Launch {
  std::string family;
  std::string vm_library;
  std::string shim;
  std::string runtime_jar;
  std::vector<std::string> options;
  Compilation compilation = Compilation::kForced;
  // An agent's capabilities change what a VM compiles. Without the agent there is no tracing.
  bool has_agent = true;
  // Otherwise hot code may throw one shared exception, which has no message and no stack trace.
  bool keeps_exception_details = false;
  bool enables_assertions = false;
  // For a program that the VM's own class loader is to load.
  std::vector<std::string> class_path = {};
  std::string main_module = {};
  // What calibration has shown of the VM, in its family's words. Without them a worker takes the
  // slow and safe way.
  std::vector<std::string> habits = {};
  Debugging debugging = Debugging::kNone;
  // Some VMs enter no OSR code once any local has been set, so their OSR runs need other workers.
  bool sets_locals = true;
  std::string working_directory = {};  // if not the runner's
  std::string gdb_script = {};         // under which the worker runs, at the runner's terminal

  bool operator==(const Launch&) const = default;
};

// What -Xss gives a thread, or else what the java launcher would.
size_t stack_bytes(const Launch& launch);

}  // namespace deoptcheck
