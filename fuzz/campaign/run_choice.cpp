#include "fuzz/campaign/run_choice.h"

#include <algorithm>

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

uint64_t weight_of(Trigger trigger, bool runs_long, const VmIdentity& vm) {
  // Where each toggle costs a compilation from a profile, a run with many is several times as slow.
  const uint64_t slowness = vm.can.speculates && !vm.can.keeps_code_across_tracing ? 5 : 1;
  switch (trigger) {
    case Trigger::kTrap:
      return vm.can.speculates ? 80 : 4;
    case Trigger::kSpeculate:
      return runs_long ? 20 : 100;
    case Trigger::kSweep:
      return (runs_long ? 10 : 50) / slowness;
    case Trigger::kInside:
      return 80;
    case Trigger::kAsync:
      return runs_long ? 200 / slowness : 1;
    case Trigger::kAround:
      return 2;
    case Trigger::kDebugger:
      return (runs_long ? 4 : 20) / slowness + 1;
    case Trigger::kStress:
      return 0;
  }
  return 1;
}

}  // namespace

const Run* draw_run(std::vector<const Run*>& runs, bool runs_long, Random& random) {
  const Run* drawn = nullptr;
  uint64_t total = 0;
  for (const Run* run : runs) {
    const Combination& combination = run->combination;
    const uint64_t weight =
        weight_of(combination.tier) * weight_of(combination.trigger, runs_long, run->vm->identity);
    total += weight;
    if (random.below(total) < weight) drawn = run;
  }
  std::erase(runs, drawn);
  return drawn;
}

}  // namespace deoptcheck::fuzz
