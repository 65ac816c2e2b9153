#pragma once

#include "harness/host/vm_family.h"

namespace deoptcheck {

const VmFamily& hotspot_family();

}  // namespace deoptcheck
