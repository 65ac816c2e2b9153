#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>

#include "harness/host/formats/discovery.h"

namespace deoptcheck::fuzz {

using Description = nlohmann::ordered_json;

// A case in memory, where it can be changed.
struct CaseFiles {          // NOLINT(bugprone-exception-escape): moving JSON does not throw
  Description description;  // case.json
  std::map<std::string, std::string> sources;  // by their paths below src/
  std::optional<std::string> expected_stdout;

  // A case in any of the forms that `run` takes. Throws InputError.
  static CaseFiles read(const CaseLocation& location);
  // Replaces the case that is there. Throws InputError.
  void write(const fs::path& directory) const;

  // Leaves it to the interpreter to say what is right, so that the code may change.
  void forget_expectations();
  // Changed code need not meet what "proves" requires.
  void forget_mechanisms();

  size_t lines() const;
  std::string fingerprint() const;
};

}  // namespace deoptcheck::fuzz
