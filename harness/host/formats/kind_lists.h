#pragma once

// Lists of tiers, triggers and verdicts, as users write them. A wrong name is an InputError.

#include <fmt/format.h>

#include "harness/host/formats/json_tree.h"
#include "results/model/kinds.h"
#include "support/error.h"

namespace deoptcheck {

template <typename Kind>
std::vector<Kind> read_kinds(const JsonNode& list) {
  std::vector<Kind> kinds;
  for (const JsonNode& name : list.elements()) {
    const std::optional<Kind> kind = kind_named<Kind>(name.string());
    if (!kind) name.fail_expecting(fmt::format("one of {}", fmt::join(kNames<Kind>, ", ")));
    kinds.push_back(*kind);
  }
  if (kinds.empty()) list.fail("the list is empty, so it would match no run");
  return kinds;
}

// Each value of the option is a name, or several with commas between them.
template <typename Kind>
std::vector<Kind> kinds_in(const std::vector<std::string>& values, std::string_view option) {
  std::vector<Kind> kinds;
  for (const std::string& value : values) {
    for (const std::string_view name : split(value, ',')) {
      const std::optional<Kind> kind = kind_named<Kind>(name);
      if (!kind) {
        throw InputError(fmt::format(R"({}: "{}" is not one of {})", option, name,
                                     fmt::join(kNames<Kind>, ", ")));
      }
      kinds.push_back(*kind);
    }
  }
  return kinds;
}

}  // namespace deoptcheck
