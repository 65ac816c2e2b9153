#pragma once

#include <string>

#include "results/model/reason.h"

namespace deoptcheck {

// Why no VM was asked to make a run.
struct Refusal {
  Reason reason;
  std::string message;
};

}  // namespace deoptcheck
