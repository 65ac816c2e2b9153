#pragma once

#include "harness/host/stress/workload.h"
#include "harness/host/vm_family.h"

namespace deoptcheck {

// The user's command. With a VM, that is its JAVA_HOME and comes first on its PATH.
std::unique_ptr<Workload> command_workload(std::vector<std::string> words, const VmInstall* vm);

}  // namespace deoptcheck
