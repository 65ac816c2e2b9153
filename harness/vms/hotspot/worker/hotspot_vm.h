#pragma once

#include "harness/worker/vm/vm.h"

namespace deoptcheck {

std::unique_ptr<Vm> create_hotspot_vm(const Start& start, EndingHandler on_ending);

}  // namespace deoptcheck
