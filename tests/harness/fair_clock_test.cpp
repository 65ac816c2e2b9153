#include "harness/worker/serve/fair_clock.h"

#include <sched.h>

#include <chrono>
#include <thread>

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// A lap is told its length, so what the machine does meanwhile can only make these clearer.
TEST(FairClock, WaitingForAProcessorDoesNotCount) {
  if (!fs::exists("/proc/self/schedstat")) GTEST_SKIP() << "the kernel keeps no schedstat";
  cpu_set_t before;
  cpu_set_t one;
  ::sched_getaffinity(0, sizeof before, &before);
  CPU_ZERO(&one);
  CPU_SET(::sched_getcpu(), &one);
  ::sched_setaffinity(0, sizeof one, &one);
  const ChildProcess rival({{"/bin/sh", "-c", "while :; do :; done"}});

  FairClock clock;
  const std::clock_t start = std::clock();
  while (std::clock() - start < CLOCKS_PER_SEC / 5) continue;
  EXPECT_LT(clock.lap(100), 99.95);
  ::sched_setaffinity(0, sizeof before, &before);
}

TEST(FairClock, ASleepingProcessIsGivenItsTime) {
  FairClock clock;
  std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_GT(clock.lap(1000), 900);
}

}  // namespace
}  // namespace deoptcheck::test
