#pragma once

#include <map>
#include <string>

#include "harness/model/observation.h"

namespace deoptcheck::runner {

// The text of a case.json in which the checks with these indexes expect these outcomes. Comments,
// layout and everything else stay as they were.
std::string with_expectations(std::string_view bytes, const std::string& file,
                              const std::map<size_t, Outcome>& outcomes);

}  // namespace deoptcheck::runner
