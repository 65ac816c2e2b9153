#pragma once

#include "harness/vms/hotspot/worker/white_box.h"

namespace deoptcheck {

// Has known methods deoptimized without tracing, and compares the VM's log with what WhiteBox says
// of them. Gives what the log lacks, or "". The trace needs no such trial, being the shim's own.
std::string mismatch_in_hotspot_log(Vm& vm, WhiteBox& white_box, const Launch& launch);

}  // namespace deoptcheck
