#pragma once

#include "harness/model/value.h"

namespace deoptcheck {

// A call of one of a case's methods, with arguments that the case does not give it. An object of
// one of the case's classes has its fields for elements.
struct OtherCall {
  std::string method;            // as in Counter.sum(I)I
  std::vector<Value> arguments;  // the receiver first, if there is one

  bool operator==(const OtherCall&) const = default;
};

}  // namespace deoptcheck
