#include "harness/worker/stress/chronicle.h"

#include "harness/model/observation.h"
#include "harness/worker/stress/hooks.h"

namespace deoptcheck {

StressedMethod* Chronicle::add_code(const std::string& method, Tier tier) {
  StressedMethod* found = table_.find(method);
  if (found == nullptr) return nullptr;
  if (!std::exchange(found->has_code, true)) news_.compiled.push_back(method);
  found->has_optimized_code |= tier != Tier::kBaseline;
  found->misses = 0;
  return found;
}

bool Chronicle::add_deopt(const DeoptRecord& record, std::string_view evidence) {
  Deopt deopt;
  for (const Scope& scope : record.scopes) {
    StressedMethod* method = add_code(scope.method, record.tier);
    if (method == nullptr) continue;
    if (!std::exchange(method->is_proven, true)) news_.proven.push_back(scope.method);
    method->is_proven_optimized |= record.tier != Tier::kBaseline;
    if (!deopt.method.empty()) continue;
    const Scope place = method->hooks.place_of(scope.bci);
    deopt.method = place.method;
    deopt.bci = place.bci;
    deopt.line = place.line;
    deopt.source_file = method->source_file;
    if (&scope != &record.scopes.back()) deopt.inlined_into = record.scopes.back().method;
  }
  if (deopt.method.empty()) return false;
  deopt.from = record.tier;
  deopt.evidence = evidence;
  deopt.reason = record.trap_reason;
  if (deopt.reason.empty() && evidence == kEvidenceOfLog) deopt.reason = kConstraint;
  if (!record.trap_reason.empty() && StressHooks::is_branch(record.scopes.front().method))
    deopt.forced_by = Forcing::kBranch;
  if (record.code) {
    deopt.removed = {static_cast<int>(record.code->allocations.size()),
                     static_cast<int>(record.code->locks.size())};
  }
  deopt.compile_id = record.compile_id;
  news_.deopts.push_back(std::move(deopt));
  return true;
}

void Chronicle::tell() {
  if (news_ != StressNews()) tell_(std::exchange(news_, {}));
}

}  // namespace deoptcheck
