#pragma once

#include "harness/worker/trial/driver.h"

namespace deoptcheck {

// Changes this VM for good, in ways that no sound program may depend on.
void disturb(Driver& driver, const Disturbance& disturbance, const Manifest& manifest);

}  // namespace deoptcheck
