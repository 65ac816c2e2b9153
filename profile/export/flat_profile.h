#pragma once

#include <cstdint>
#include <vector>

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

struct MethodTotals {
  uint64_t inclusive = 0;  // a call inside another of the same method adds nothing
  uint64_t exclusive = 0;
  uint64_t calls = 0;
  uint64_t recursive_calls = 0;  // of `calls`
  uint64_t unwinds = 0;          // of `calls`

  MethodTotals& operator+=(const MethodTotals& other);
  bool operator==(const MethodTotals&) const = default;
};

// A profile's weight by method and by thread, each in the order of first appearance.
struct FlatProfile {
  struct Method {
    Frame frame;
    MethodTotals totals;
  };

  struct Thread {
    ProfileThread thread;
    uint64_t total;
  };

  uint64_t total = 0;
  std::vector<Method> methods;
  std::vector<Thread> threads;

  // The part of the total that is no method's own.
  uint64_t outside_methods() const;
};

// One row for each frame.
FlatProfile flatten(const StackProfile& profile);

}  // namespace deoptcheck::profile
