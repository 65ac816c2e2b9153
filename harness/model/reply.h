#pragma once

#include <variant>

#include "harness/model/observation.h"

namespace deoptcheck {

// How a worker was lost in the middle of a request.
struct Death {
  enum class Cause {
    kCrashed,
    kExited,
    kHung,
    kOverTime,  // it was still going when --timeout ran out
    kKilled,    // by a signal from outside
  };

  Cause cause = Cause::kCrashed;
  std::string message;
  std::string symptom = {};  // without what differs from one process to the next
  std::optional<Position> position = {};
  std::string log_name = {};
  std::string log = {};     // the VM's error log, or its threads' stacks
  std::string replay = {};  // of a compilation that crashed
};

using Reply = std::variant<Observation, Death>;

}  // namespace deoptcheck
