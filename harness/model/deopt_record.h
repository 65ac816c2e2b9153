#pragma once

#include <string>
#include <vector>

#include "results/model/kinds.h"

namespace deoptcheck {

// One activation of a method.
struct Scope {
  std::string method;  // as in Counter.sum(I)I
  int bci = -1;        // -1 if the VM does not tell
  int line = 0;        // only where `bci` is a dex offset

  bool operator==(const Scope&) const = default;
};

// The VM's own word that one physical frame leaves compiled code.
struct DeoptRecord {
  Tier tier = Tier::kOptimized;
  std::string trap_reason;    // empty if the frame was told to leave
  std::vector<Scope> scopes;  // innermost first; the last is the method that was compiled
  bool is_dex = false;
  bool is_in_hook = false;  // of dex code: the frame had called the hook that started tracing

  bool operator==(const DeoptRecord&) const = default;
};

}  // namespace deoptcheck
