#pragma once

#include <string>

#include "results/model/reason.h"

namespace deoptcheck {

// Why a run could not be made, or could not go on.
struct Refusal {
  Reason reason;
  std::string message;
};

}  // namespace deoptcheck
