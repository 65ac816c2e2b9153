#pragma once

#include <stdexcept>

namespace deoptcheck::run_test {

// The test asks for something that is not understood, or is not at hand. That is why it is skipped.
class UnsupportedTest : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The machine lacks what any test's script needs.
class NoInterpreter : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace deoptcheck::run_test
