#pragma once

#include <memory>
#include <string>
#include <vector>

#include "harness/model/compile_report.h"
#include "results/model/result.h"

namespace deoptcheck {

// The VM's own word that one physical frame leaves compiled code.
struct DeoptRecord {
  Tier tier = Tier::kOptimized;
  std::string trap_reason;    // empty if the frame was told to leave
  std::vector<Scope> scopes;  // innermost first; the last is the method that was compiled
  bool is_dex = false;
  bool is_in_hook = false;  // of dex code: the frame had called the hook that started tracing
  std::string compile_id = {};
  std::shared_ptr<const CompileReport> code = {};  // where the compiler's log has it

  Removed removed() const {
    if (!code) return {};
    return {static_cast<int>(code->allocations.size()), static_cast<int>(code->locks.size())};
  }
  bool operator==(const DeoptRecord&) const = default;
};

}  // namespace deoptcheck
