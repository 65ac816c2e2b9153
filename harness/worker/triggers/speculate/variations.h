#pragma once

#include <functional>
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

// For each int or long parameter, upwards and downwards: the last value that is still usual, and
// the first that is not. A bound that only the data knows, such as a table's length, is found so.
std::vector<Variation> edges_of(const Arguments& seen, const MethodInfo& method,
                                const std::function<bool(const Arguments&)>& is_usual);

}  // namespace deoptcheck
