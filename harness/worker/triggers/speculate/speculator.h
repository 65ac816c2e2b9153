#pragma once

#include <algorithm>

#include "harness/worker/trial/compiled_body.h"
#include "harness/worker/triggers/speculate/trap_ledger.h"

namespace deoptcheck {

// What the three ways to a trap have in common.
class Speculator {
 public:
  explicit Speculator(Trial& trial);

  Trial& trial() const { return trial_; }
  TrapLedger& ledger() { return ledger_; }

  // What follows may take that share of the run's allowance, and whatever is left of earlier
  // shares. Loading and warming up before it cost nothing, so that a slow start leaves no way
  // untried.
  void allow(double share);
  bool is_out_of_time() const;

  // Picks what --budget allows of things to try, in a seeded order with the case's own first.
  template <typename Item>
  void choose(std::vector<Item>& items,
              const std::function<const MethodInfo&(const Item&)>& method_of) {
    trial_.random().shuffle(items);
    std::stable_partition(items.begin(), items.end(),
                          [&](const Item& item) { return !method_of(item).in_library; });
    const auto budget = static_cast<size_t>(trial_.experiment().site_budget);
    for (; budget > 0 && items.size() > budget; items.pop_back())
      ledger_.miss(method_of(items.back()), SiteMiss::kOverBudget);
  }

  // The pieces of code in which to try a site: the one that would usually run it, and a few more.
  std::vector<Code> contexts_of(int site, const CompiledBody& body);

 private:
  bool has_site(const Code& code, int site) const;
  double seconds() const;

  Trial& trial_;
  TrapLedger ledger_;
  Stopwatch wall_;
  Stopwatch work_ = Stopwatch::of_cpu();
  double shares_ = 0;
  double deadline_ = 0;
};

}  // namespace deoptcheck
