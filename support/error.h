#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace deoptcheck {

// Bad input or set-up. The message names the file, the place and the cause; the exit status is 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline std::string describe_errno(int code) { return std::generic_category().message(code); }

}  // namespace deoptcheck
