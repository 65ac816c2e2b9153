#pragma once

#include <string>

#include "results/compare/comparison.h"

namespace deoptcheck {

// Every change, with the first few of each kind explained, and a last line that concludes.
std::string comparison_text(const Comparison& comparison);

// As much of the same as fits in a comment on a pull request.
std::string comparison_markdown(const Comparison& comparison);

}  // namespace deoptcheck
