#pragma once

#include <functional>
#include <set>

#include "harness/host/vm_family.h"

namespace deoptcheck {

struct CureSearch {
  const VmFamily& family;
  std::set<std::string> intrinsics;  // in the code that went wrong
  bool is_about_locks = false;
  // Makes the run with these options added.
  std::function<Verdict(const std::vector<std::string>& options)> run_with;
};

// Adds to a failure the optimization or the intrinsic without which it passes, if there is one.
void search_cure(const CureSearch& search, RunResult& result);

}  // namespace deoptcheck
