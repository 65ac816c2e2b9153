#include "harness/worker/triggers/speculate/branch_pass.h"

#include <algorithm>

namespace deoptcheck {
namespace {

// The program may be asleep, or busy elsewhere.
constexpr int kLooksForATrap = 16;
// Or the VM may have replaced the code before it ran.
constexpr int kTriesOfASite = 6;

}  // namespace

BranchPass::BranchPass(Trial& trial, const CaseClasses& classes, const std::vector<int>& places)
    : trial_(trial),
      classes_(classes),
      places_(places),
      fuses_(trial.driver().fuses()),
      compiler_(trial, Variant::kFused),
      ledger_(trial.index()) {}

void BranchPass::add_to_main() {
  classes_.link("deoptcheck.driver.Fuses");
  const MethodInfo* main = trial_.index().find(trial_.entry());
  if (main == nullptr) return;
  if (trial_.tier() != Tier::kOsr) return add(main->first_site, {main, -1, nullptr}, 1);
  if (main->loop_heads.empty()) return;
  const int head = main->loop_heads.front();
  add(main->first_site + head, {main, main->sweep_bcis[head], nullptr}, 1);
}

void BranchPass::add_next() {
  constexpr uint64_t kLatestVisit = 64;
  const Stopwatch work;
  take_news();
  if (looks_left_ > 0 && --looks_left_ > 0) return;
  if (spent_seconds_ > trial_.request().pace.allowance_seconds) return;
  const int budget = trial_.experiment().site_budget;
  if (budget > 0 && std::ssize(tries_) >= budget) return;
  std::vector<std::pair<int, const Code*>> choices;
  for (const auto& [key, code] : codes_) {
    const bool is_osr = code.loop_bci >= 0;
    // A hot method may run only inlined in another's loop, and main is not called again.
    const bool is_main = code.method == trial_.index().find(trial_.entry());
    if (!is_osr && (is_main || trial_.tier() == Tier::kOsr)) continue;
    for (const Scope& scope : code.report->branches_and_calls) {
      const std::optional<int> site = trial_.index().site_at(scope, Variant::kFused);
      if (!site || !std::ranges::binary_search(places_, *site)) continue;
      if (const auto known = tries_.find(*site);
          known == tries_.end() || known->second < kTriesOfASite)
        choices.emplace_back(*site, &code);
    }
  }
  Random& random = trial_.random();
  if (!choices.empty()) {
    const auto [site, code] = choices[random.below(choices.size())];
    add(site, *code, 1 + static_cast<int32_t>(random.below(kLatestVisit)));
  }
  spent_seconds_ += work.seconds();
}

void BranchPass::end() {
  take_news();
  trial_.observation().traps = ledger_.table();
}

void BranchPass::take_news() {
  for (const OwnDeopt& trap : trial_.take_traps(Forcing::kBranch)) {
    if (trap.site >= 0) {
      ledger_.take(trap.site, std::string(kAddedBranch));
      tries_[trap.site] = kTriesOfASite;
      looks_left_ = 0;
    }
    ledger_.take(trap);
  }
  for (const auto& report : trial_.vm().take_reports()) {
    const MethodInfo* method = trial_.index().find(report->method);
    if (method == nullptr) continue;
    codes_[{method->first_site, report->loop_bci}] = {method, report->loop_bci, report};
    ledger_.plant(*report, Variant::kFused);
  }
}

void BranchPass::add(int site, const Code& code, int32_t visit) {
  ++tries_[site];
  const VmMethod* root = compiler_.find(*code.method, classes_);
  if (root == nullptr) return;
  Vm& vm = trial_.vm();
  fuses_.with_branch_at(site, [&] {
    for (const auto& [key, other] : codes_) {
      const VmMethod* caller =
          other.holds(*code.method) ? compiler_.find(*other.method, classes_) : nullptr;
      if (caller != nullptr) vm.discard_code(*caller);
    }
    const bool has_code = code.loop_bci >= 0 ? vm.compile_loop(*root, code.loop_bci)
                                             : vm.compile(*root, Tier::kOptimized);
    if (has_code) ledger_.plant(site, std::string(kAddedBranch));
  });
  fuses_.light(visit);
  looks_left_ = kLooksForATrap;
}

}  // namespace deoptcheck
