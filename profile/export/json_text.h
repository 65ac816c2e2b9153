#pragma once

#include <string>
#include <string_view>

namespace deoptcheck::profile {

// A quoted JSON string, for writers whose output is too large to build as a tree. It holds no "<",
// so it is also safe in an HTML script element.
std::string json_string(std::string_view text);

}  // namespace deoptcheck::profile
