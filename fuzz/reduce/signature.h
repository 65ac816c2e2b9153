#pragma once

#include <string>

#include "results/model/result.h"

namespace deoptcheck::fuzz {

// How a run went wrong, without what differs from one program or process to the next. Reducing
// keeps this.
std::string symptom_of(const RunResult& result);

// The symptom, the VM, and the optimization without which the run passes. Red runs with the same
// signature are one finding.
std::string signature_of(const RunResult& result);

}  // namespace deoptcheck::fuzz
