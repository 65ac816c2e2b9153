#pragma once

#include "harness/worker/trial/driver.h"

namespace deoptcheck {

// Compiles a known method and starts tracing inside it.
Control run_control(Driver& driver);

}  // namespace deoptcheck
