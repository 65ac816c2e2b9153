#pragma once

#include <optional>
#include <variant>

#include "harness/model/capabilities.h"
#include "harness/model/launch.h"
#include "harness/model/observation.h"
#include "harness/model/request.h"

namespace deoptcheck {

struct Start {
  Launch launch;
  std::string directory;  // the worker's own, for logs and temp files
  bool asks_for_build = false;
};
// Asks for the latest trace, as a TraceFile.
struct SendTrace {};
// Asks for a clean exit, so that the VM finishes the logs that the user asked for.
struct Stop {};

// Asks for a Calibration, of a worker that has done nothing else.
struct Calibrate {};

using ToWorker =
    std::variant<Start, Request, SendTrace, Stop, Calibrate, StressWelcome, HookedClass>;

struct VmIdentity {
  std::string family;  // hotspot or art
  std::string name;    // the family, or a variant of it such as zero
  std::string version;
  int release = 0;  // of Java
  Capabilities can = {};
  std::string build = {};                 // a digest of the VM's library, if it was asked for
  std::string description = {};           // of its build, in its own words
  std::vector<std::string> options = {};  // all that it was started with
};
struct Heartbeat {};
struct Stalled {
  Position position;
  double seconds = 0;
};
// The VM is about to end, by a crash or by System.exit.
struct Ending {
  Position position;
  std::optional<int> exit_status;
};
struct TraceFile {
  std::string bytes;
};

// What came of trying the VM on methods whose effect on its log and its trace is known.
struct Calibration {
  // What the harness could not read there. It is empty too if the VM plainly misbehaved, since
  // that is for the runs to show.
  std::string mismatch = {};
  std::vector<std::string> habits = {};
};

using FromWorker = std::variant<VmIdentity, Heartbeat, Stalled, Ending, Observation, TraceFile,
                                Calibration, StressedVm, ClassToHook, StressNews>;

// A message's bytes on the wire.
std::string encode(const ToWorker& message);
std::string encode(const FromWorker& message);

// Removes the first message from the bytes received, if it is whole. Throws if it is garbled.
template <typename Message>
std::optional<Message> take_message(std::string& received);

}  // namespace deoptcheck
