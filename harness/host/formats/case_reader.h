#pragma once

#include "harness/host/formats/case.h"
#include "harness/host/formats/discovery.h"

namespace deoptcheck {

// Some folders of a test are for ART alone. Throws InputError.
Case read_case(const CaseLocation& location, bool for_art = false);

}  // namespace deoptcheck
