#pragma once

#include <functional>
#include <optional>
#include <string>

namespace deoptcheck::jtreg {

// The value of a name, or nothing if a test may not use that name.
using PropertyLookup = std::function<std::optional<std::string>(const std::string& name)>;

// Evaluates the expression of a @requires. Throws InputError, which gives the cause alone.
bool is_met(std::string_view expression, const PropertyLookup& lookup);

}  // namespace deoptcheck::jtreg
