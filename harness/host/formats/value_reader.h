#pragma once

#include "harness/host/formats/json_tree.h"
#include "harness/model/value.h"

namespace deoptcheck {

// Each reads JSON as a value of the type with that descriptor, or throws InputError.
Value read_argument(const JsonNode& json, std::string_view type);

// Also takes any other class, whose objects are compared by their toString().
Value read_result(const JsonNode& json, std::string_view type);

}  // namespace deoptcheck
