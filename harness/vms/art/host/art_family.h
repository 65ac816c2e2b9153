#pragma once

#include "harness/host/vm_family.h"

namespace deoptcheck {

const VmFamily& art_family();

}  // namespace deoptcheck
