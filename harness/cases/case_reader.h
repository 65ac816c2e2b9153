#pragma once

#include "harness/cases/case.h"
#include "harness/cases/discovery.h"

namespace deoptcheck {

constexpr size_t kMaxStdoutBytes = 16 * kMiB;

// Some folders of a test are for ART alone. Throws InputError.
Case read_case(const CaseLocation& location, bool for_art = false);

}  // namespace deoptcheck
