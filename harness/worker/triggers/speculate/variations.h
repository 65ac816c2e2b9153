#pragma once

#include <span>

#include "harness/model/manifest.h"
#include "harness/model/value.h"
#include "support/random.h"

namespace deoptcheck {

using Arguments = std::vector<Value>;  // the receiver first, if there is one

// Arguments that were seen, with one of them changed.
struct Variation {
  size_t changed = 0;
  Arguments arguments;
};

// For each parameter: first the values near those seen, then those that the code names, and then
// the bounds of its type. `seen` is not empty.
std::vector<Variation> variations_of(const std::vector<Arguments>& seen, const MethodInfo& method,
                                     std::span<const int64_t> constants, Random& random);

}  // namespace deoptcheck
