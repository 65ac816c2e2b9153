#include "harness/worker/triggers/census.h"

#include <numeric>

namespace deoptcheck {
namespace {

// Hooks slow the interpreter about twentyfold, and a run makes many calls.
constexpr double kShareOfStallLimit = 1.0 / 200;

}  // namespace

void refuse_slow_body(Trial& trial) {
  const double limit = std::max(0.1, trial.request().pace.stall_seconds * kShareOfStallLimit);
  if (trial.last_call_seconds() <= limit) return;
  const Stopwatch work = Stopwatch::of_cpu();
  trial.call(Phase::kInterpreted);
  if (work.seconds() <= limit) return;
  trial.give_up(Reason::kTooSlowToSweep,
                "one call is too slow to sweep; a longer --timeout allows it");
}

Census take_census(Trial& trial, Survey& survey) {
  const CaseIndex& index = trial.index();
  trial.driver().set_hook_compiled(true);
  trial.load(Variant::kSweep);
  trial.call_first();
  trial.driver().begin_census(index.manifest().site_count);
  trial.call(trial.is_slow() ? Phase::kWarmUp : Phase::kInterpreted);
  Census census{trial.driver().end_census()};
  const MethodInfo* last = nullptr;
  for (int site = kCallerSite + 1; site < std::ssize(census.visits); ++site) {
    if (census.visits[site] == 0) continue;
    census.reached.push_back(site);
    const MethodInfo* method = &index.method_of_site(site);
    if (std::exchange(last, method) != method) survey.own_methods.push_back(method);
  }
  survey.is_complete = true;
  census.steps = std::accumulate(census.visits.begin(), census.visits.end(), int64_t{0});
  trial.driver().set_hook_compiled(census.is_busy());
  return census;
}

// The body's first site lies behind no trap, and the most visited site lies in a loop.
int surest_site(const Census& census, Trial& trial) {
  const CaseIndex& index = trial.index();
  const MethodInfo* body = index.find(trial.entry());
  if (trial.tier() != Tier::kOsr && body != nullptr && census.visits[body->first_site] > 0)
    return body->first_site;
  return std::ranges::max(census.reached, {}, [&](int site) {
    return index.method_of_site(site).loop_heads.empty() ? 0 : census.visits[site];
  });
}

// A loop's first round is before its OSR entry.
int64_t visit_for(int round, int64_t visits, Trial& trial) {
  if (round == 0) return trial.tier() == Tier::kOsr ? std::min<int64_t>(2, visits) : 1;
  return round == 1 && visits > 2 ? 2 + trial.random().below(visits - 2) : visits;
}

}  // namespace deoptcheck
