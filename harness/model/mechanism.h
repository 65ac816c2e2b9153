#pragma once

#include <string>
#include <vector>

namespace deoptcheck {

// What a run must have met to be a test of what its case is about.
struct Mechanism {
  bool removed_allocation = false;
  bool removed_lock = false;
  std::vector<std::string> traps = {};  // by the VM's names for their reasons
  // The case ends the same way whenever that happens, so it excuses no difference.
  bool full_heap = false;

  bool operator==(const Mechanism&) const = default;
};

}  // namespace deoptcheck
