#include "harness/model/mask.h"

#include <fmt/format.h>

#include "../court.h"
#include "support/random.h"

namespace deoptcheck::test {
namespace {

// Whether two sound outputs make a third one acceptable.
bool excuses(const char* first, const char* second, const char* third) {
  const auto printed = [](const char* text) { return outcome_with(Channel::kStdout, text); };
  Mask mask;
  widen(mask, printed(first), printed(second));
  return without(mask, printed(first)) == without(mask, printed(third));
}

TEST(Masks, LeaveOutAWordAndKeepItsLine) {
  EXPECT_TRUE(excuses("sum 55 in 0.3 s\n", "sum 55 in 12.75 s\n", "sum 55 in   9 s\n"));
  EXPECT_FALSE(excuses("sum 55 in 0.3 s\n", "sum 55 in 12.75 s\n", "sum 56 in 9 s\n"));
  EXPECT_FALSE(excuses("in 1 s\n", "in 2 s\n", "in 1 s\nmore\n"));
}

TEST(Masks, KeepLinesThatOnlyChangeTheirOrder) {
  EXPECT_TRUE(excuses("a\nb\nc\n", "b\na\nc\n", "c\nb\na\n"));
  EXPECT_FALSE(excuses("a\nb\nc\n", "b\na\nc\n", "c\nb\nb\n"));
}

TEST(Masks, KeepTheEndsOfAnOutputWhoseLinesComeAndGo) {
  EXPECT_TRUE(excuses("go\n.\n55\n", "go\n.\n.\n55\n", "go\n.\n.\n.\n55\n"));
  EXPECT_FALSE(excuses("go\n.\n55\n", "go\n.\n.\n55\n", "go\n.\n.\n.\n56\n"));
}

TEST(Masks, LeaveOutAFieldByItsName) {
  const auto fields = [](int sum, int time) {
    return outcome_with(Channel::kStatics, fmt::format("A.sum = {}\nA.time = {}\n", sum, time));
  };
  Mask mask;
  widen(mask, fields(55, 1), fields(55, 2));
  EXPECT_EQ(without(mask, fields(55, 1)), without(mask, fields(55, 3)));
  EXPECT_NE(without(mask, fields(55, 1)), without(mask, fields(56, 1)));
  EXPECT_THAT(describe(mask, fields(55, 1)), testing::ElementsAre("static field A.time"));
}

Outcome random_outcome(Random& random) {
  Outcome outcome;
  for (const Channel channel : {Channel::kResult, Channel::kStdout, Channel::kStatics}) {
    for (uint64_t line = random.below(5); line > 0; --line) {
      outcome[channel] += fmt::format("{}{}{} {}\n", "abc"[line % 3], kNamedValueMark,
                                      random.below(2), random.below(2));
    }
  }
  return outcome;
}

TEST(Masks, MakeAnyTwoOutcomesAlikeAndThenGrowNoMore) {
  Random random(12);
  for (int i = 0; i < 1000; ++i) {
    const Outcome sample = random_outcome(random);
    Mask mask;
    for (int other = 0; other < 4; ++other) {
      const Outcome outcome = random_outcome(random);
      const bool differed = without(mask, sample) != without(mask, outcome);
      ASSERT_EQ(widen(mask, sample, outcome), differed);
      ASSERT_EQ(without(mask, sample), without(mask, outcome));
      ASSERT_FALSE(widen(mask, sample, outcome));
      ASSERT_EQ(describe(mask, sample).empty(), mask.empty());
    }
  }
}

TEST(Masks, NeverHideAChangeToASteadyLine) {
  Random random(13);
  for (int i = 0; i < 500; ++i) {
    const uint64_t lines = 2 + random.below(8);
    const uint64_t timed = random.below(lines);
    const auto printed = [&](uint64_t time, uint64_t changed) {
      std::string text;
      for (uint64_t line = 0; line < lines; ++line) {
        text += fmt::format("line {} is {}{}\n", line, line == changed ? "wrong " : "",
                            line == timed ? time : line);
      }
      return outcome_with(Channel::kStdout, text);
    };
    Mask mask;
    widen(mask, printed(100, lines), printed(200, lines));
    ASSERT_EQ(without(mask, printed(100, lines)), without(mask, printed(random.next(), lines)));
    ASSERT_NE(without(mask, printed(100, lines)), without(mask, printed(100, random.below(lines))));
  }
}

}  // namespace
}  // namespace deoptcheck::test
