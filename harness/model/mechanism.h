#pragma once

#include <string>
#include <vector>

namespace deoptcheck {

// What a run must have met to be a test of what its case is about.
struct Mechanism {
  bool removed_allocation = false;
  bool removed_lock = false;
  std::vector<std::string> traps = {};  // by the VM's names for their reasons

  bool operator==(const Mechanism&) const = default;
};

}  // namespace deoptcheck
