#pragma once

#include <utility>
#include <vector>

#include "support/error.h"

namespace deoptcheck {

// The builder's report that a case cannot be compiled, assembled or dexed.
class BuildError : public InputError {
 public:
  BuildError(const std::string& message, std::vector<std::string> missing)
      : InputError(message), missing_(std::move(missing)) {}

  // The full names of the packages, classes and members that javac could not find.
  const std::vector<std::string>& missing() const { return missing_; }

 private:
  std::vector<std::string> missing_;
};

}  // namespace deoptcheck
