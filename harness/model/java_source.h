#pragma once

// Types and values as Java source.

#include "harness/model/value.h"

namespace deoptcheck {

std::string java_type(std::string_view descriptor);
// Of a primitive, a string, null, or an array of those.
std::string java_literal(const Value& value);
// As in {1, 2}.
std::string java_list(const std::vector<Value>& values);

}  // namespace deoptcheck
