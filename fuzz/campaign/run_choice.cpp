#include "fuzz/campaign/run_choice.h"

#include <algorithm>

#include "harness/execute/requests.h"

namespace deoptcheck::fuzz {
namespace {

uint64_t weight_of(Tier tier) {
  switch (tier) {
    case Tier::kOptimized:
    case Tier::kTiered:
      return 8;
    case Tier::kOsr:
      return 3;
    case Tier::kBaseline:
    case Tier::kAot:
      return 2;
    case Tier::kInterpreter:
      return 1;
  }
  return 1;
}

uint64_t weight_of(Trigger trigger, bool runs_long) {
  switch (trigger) {
    case Trigger::kTrap:
      return 80;
    case Trigger::kSweep:
      return runs_long ? 10 : 60;
    case Trigger::kInside:
      return 40;
    case Trigger::kAsync:
      return runs_long ? 200 : 1;
    case Trigger::kAround:
      return 2;
  }
  return 1;
}

bool proves_own_frame(const Run& run) {
  const Combination& combination = run.combination;
  return !run.settled && owes_proof(run) && combination.tier != Tier::kInterpreter &&
         combination.tier != Tier::kTiered && combination.trigger != Trigger::kAround;
}

}  // namespace

std::vector<const Run*> choose_runs(std::vector<const Run*> runs, int count, bool runs_long,
                                    Random& random) {
  std::vector<const Run*> chosen;
  while (!runs.empty() && std::ssize(chosen) < count) {
    const bool needs_proof = chosen.empty() && std::ranges::any_of(runs, [](const Run* run) {
                               return proves_own_frame(*run);
                             });
    const Run* next = nullptr;
    uint64_t total = 0;
    for (const Run* run : runs) {
      const Combination& combination = run->combination;
      if (needs_proof && !proves_own_frame(*run)) continue;
      const uint64_t weight =
          weight_of(combination.tier) * weight_of(combination.trigger, runs_long);
      total += weight;
      if (random.below(total) < weight) next = run;
    }
    chosen.push_back(next);
    std::erase(runs, next);
  }
  return chosen;
}

}  // namespace deoptcheck::fuzz
