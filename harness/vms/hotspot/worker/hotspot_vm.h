#pragma once

#include "harness/vms/hotspot/worker/embedding.h"
#include "harness/worker/vm/vm.h"

namespace deoptcheck {

std::unique_ptr<Vm> create_hotspot_vm(const Start& start, EndingHandler on_ending);

// One that another program's launcher has started.
std::unique_ptr<Vm> adopt_hotspot_vm(const Launch& launch, EmbeddedHotSpot running);

}  // namespace deoptcheck
