#pragma once

#include "harness/host/target/scratch.h"
#include "harness/host/target/target.h"
#include "support/layout.h"

namespace deoptcheck {

std::unique_ptr<Target> make_local_target(Layout layout, Scratch& scratch);

}  // namespace deoptcheck
