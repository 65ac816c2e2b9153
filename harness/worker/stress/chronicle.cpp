#include "harness/worker/stress/chronicle.h"

#include "harness/model/observation.h"
#include "harness/worker/stress/hooks.h"

namespace deoptcheck {

StressedMethod* Chronicle::add_code(const std::string& method, Tier tier) {
  StressedMethod* found = table_.find(method);
  if (found == nullptr || !found->is_chosen) return nullptr;
  if (!std::exchange(found->has_code, true)) news_.compiled.push_back(method);
  found->has_optimized_code |= tier != Tier::kBaseline;
  found->misses = 0;
  return found;
}

bool Chronicle::add_deopt(const DeoptRecord& record, std::string_view evidence) {
  Deopt deopt;
  bool holds_chosen = false;
  for (const Scope& scope : record.scopes) {
    if (StressedMethod* chosen = add_code(scope.method, record.tier)) {
      holds_chosen = true;
      if (!std::exchange(chosen->is_proven, true)) news_.proven.push_back(scope.method);
      chosen->is_proven_optimized |= record.tier != Tier::kBaseline;
    }
    const StressedMethod* method = deopt.method.empty() ? table_.find(scope.method) : nullptr;
    if (method == nullptr) continue;
    const Scope place = method->hooks.place_of(scope.bci);
    deopt.method = place.method;
    deopt.bci = place.bci;
    deopt.line = place.line;
    deopt.source_file = method->source_file;
    if (&scope != &record.scopes.back()) deopt.inlined_into = record.scopes.back().method;
  }
  if (!holds_chosen) return false;
  deopt.from = record.tier;
  deopt.evidence = evidence;
  deopt.reason = record.trap_reason;
  if (deopt.reason.empty() && evidence == kEvidenceOfLog) deopt.reason = kConstraint;
  if (!record.trap_reason.empty() && StressHooks::is_branch(record.scopes.front().method))
    deopt.forced_by = Forcing::kBranch;
  deopt.removed = record.removed();
  deopt.compile_id = record.compile_id;
  news_.deopts.push_back(std::move(deopt));
  has_proof_ = true;
  return true;
}

void Chronicle::tell() {
  if (news_ != StressNews()) tell_(std::exchange(news_, {}));
}

}  // namespace deoptcheck
