#include "harness/worker/inspect/second_look.h"

namespace deoptcheck {
namespace {

// Enough to make it unlikely that a coin has fallen the same way each time.
constexpr int kInterpretedLooks = 24;
constexpr int kInterpretedLooksOfSlowBody = 4;
constexpr double kSecondsOfLooks = 1;
constexpr int kCompiledLooks = 3;
constexpr size_t kMostUnsteadyShown = 10;

}  // namespace

bool SecondLook::confirms(CompiledBody& body) const {
  body.discard();
  const Stopwatch work;
  for (int look = 0; look < kInterpretedLooks && still_differs(); ++look) {
    if (look >= kInterpretedLooksOfSlowBody && work.seconds() > kSecondsOfLooks) break;
    interpret();
  }
  body.restore();
  if (!still_differs()) return false;
  for (int look = 0; look < kCompiledLooks; ++look) {
    if (!differs_again || differs_again()) return true;
    body.restore();
  }
  return false;
}

void report_unsteady(const UnsteadyValues& unsteady, Trial& trial) {
  std::set<std::string>& told = trial.observation().unsteady_values;
  for (const auto& [method, name] : unsteady) {
    if (told.size() < kMostUnsteadyShown) told.insert(fmt::format("{} in {}", name, method));
  }
}

}  // namespace deoptcheck
