#pragma once

#include "harness/worker/trial/driver.h"

namespace deoptcheck {

// Changes this VM for good, in ways that no sound program may depend on.
void disturb(Vm& vm, const Disturbance& disturbance, const Manifest& manifest);

}  // namespace deoptcheck
