#include "harness/worker/triggers/speculate/speculator.h"

#include "harness/model/opcodes.h"

namespace deoptcheck {

Speculator::Speculator(Trial& trial) : trial_(trial), ledger_(trial.index()) {}

void Speculator::allow(double share) {
  const double allowance = trial_.request().pace.allowance_seconds;
  shares_ += share;
  deadline_ = std::max(shares_ * allowance, seconds() + share * allowance);
}

bool Speculator::is_out_of_time() const { return seconds() > deadline_; }

// A busy machine must not hide a bug, so it is the work that counts. Waiting counts only so far
// that the run stays well within its --timeout.
double Speculator::seconds() const {
  const Pace& pace = trial_.request().pace;
  const double weight_of_waiting = std::min(1.0, 2 * pace.allowance_seconds / pace.stall_seconds);
  const double wall = wall_.seconds();
  return std::clamp(work_.seconds(), wall * weight_of_waiting, wall);
}

std::vector<Code> Speculator::contexts_of(int site, const CompiledBody& body) {
  // A check is one of many, and is written around its own method.
  const size_t most = trial_.body().is_program ? 4 : 2;
  std::vector<Code> contexts;
  std::ranges::copy_if(body.codes(), std::back_inserter(contexts),
                       [&](const Code& code) { return has_site(code, site); });
  if (contexts.empty()) return contexts;
  // A program's main runs once, and so a VM compiles only its loops.
  const bool is_rare = trial_.body().is_program && trial_.tier() != Tier::kOsr &&
                       contexts.front().method == trial_.index().find(trial_.entry());
  if (is_rare && contexts.size() > 1) contexts.erase(contexts.begin());
  const Code usual = contexts.front();
  contexts.erase(contexts.begin());
  trial_.random().shuffle(contexts);
  contexts.insert(contexts.begin(), usual);
  contexts.resize(std::min(contexts.size(), most));
  return contexts;
}

// The log names each branch and call that the compiler came to, and a hook is a call.
bool Speculator::has_site(const Code& code, int site) const {
  const MethodInfo& method = trial_.index().method_of_site(site);
  const Variant variant = trial_.classes().variant();
  const int instruction = site - method.first_site;
  if (!code.report || (!has_hooks(variant) && !is_conditional(method.opcodes[instruction])))
    return code.holds(method);
  const std::set<Scope>& named = code.report->branches_and_calls;
  const auto next =
      named.lower_bound({method.full_name(), starts_in(method, variant)[instruction]});
  return next != named.end() && trial_.index().site_at(*next, variant) == site;
}

}  // namespace deoptcheck
