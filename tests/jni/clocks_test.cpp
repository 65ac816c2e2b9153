#include "jni/base/clocks.h"

#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// Made-up time, and a counter of three ticks a nanosecond.
struct Machine {
  void pass(uint64_t nanos) {
    now += static_cast<int64_t>(nanos);
    ticks += 3 * nanos;
  }
  int64_t ask() {
    return clock.nanos(ticks, [&] {
      ++readings;
      return now;
    });
  }

  shim::WallClock clock;
  int64_t now = 5'000'000'000;
  uint64_t ticks = 7'000'000'000;
  int readings = 0;
};

TEST(WallClock, IsExactFromFewReadingsOfASteadyCounter) {
  Machine machine;
  Random random(1);
  for (int i = 0; i < 100'000; ++i) {
    machine.pass(random.below(1000) == 0 ? random.below(1'000'000'000) : random.below(400));
    ASSERT_LE(std::abs(machine.ask() - machine.now), 1);
  }
  EXPECT_LT(machine.readings, 3000);
}

TEST(WallClock, StaysCloseAndNeverStepsBackIfTheCounterJumps) {
  Machine machine;
  Random random(2);
  int64_t last = 0;
  for (int i = 0; i < 100'000; ++i) {
    machine.pass(random.below(400));
    if (random.below(300) == 0) {
      const uint64_t jump = random.below(uint64_t{1} << random.below(40));
      machine.ticks += random.below(2) == 0 ? jump : -jump;
    }
    const int64_t told = machine.ask();
    ASSERT_GE(told, std::exchange(last, told));
    ASSERT_LE(std::abs(told - machine.now), shim::WallClock::kTrustedNanos);
  }
}

TEST(WallClock, ReadsTheClockEveryTimeWithoutACounter) {
  Machine machine;
  for (int i = 0; i < 1000; ++i) {
    machine.now += 300;
    machine.ticks = 0;
    ASSERT_EQ(machine.ask(), machine.now);
  }
}

}  // namespace
}  // namespace deoptcheck::test
