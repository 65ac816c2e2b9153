#pragma once

#include <string_view>
#include <vector>

#include "results/model/report.h"

namespace deoptcheck {

// The flags and variables that two gates were given differently. The trusted JDK may be at another
// path, since each gate may have run on a machine of its own.
std::vector<std::string_view> differing_flags(const GateSettings& one, const GateSettings& other);

}  // namespace deoptcheck
