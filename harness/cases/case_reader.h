#pragma once

#include "harness/cases/case.h"
#include "harness/cases/discovery.h"

namespace deoptcheck {

constexpr size_t kMaxStdoutBytes = 16 * kMiB;

// Throws InputError.
Case read_case(const CaseLocation& location);

}  // namespace deoptcheck
