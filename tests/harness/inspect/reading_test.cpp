#include "harness/worker/inspect/reading.h"

#include <fmt/format.h>

#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

Reading reading_of(std::vector<ReadValue> values) {
  return {7, {{"A.f", "A.f at bci 4", std::move(values)}}};
}

std::string difference_of(const Reading& expected, const Reading& actual,
                          const UnsteadyValues& unsteady = {}) {
  const std::optional<WrongValue> value = first_difference(expected, actual, unsteady);
  return value ? describe(*value) : "none";
}

TEST(Readings, NameTheFirstElementThatDiffers) {
  const Reading right =
      reading_of({{"n", "1"}, {"cells", "int[]", {4, 40, 9}, 'I'}, {"last", "2"}});
  const Reading wrong =
      reading_of({{"n", "1"}, {"cells", "int[]", {4, -1, 0}, 'I'}, {"last", "3"}});
  EXPECT_EQ(difference_of(right, wrong),
            "cells[1] was rebuilt as -1; the interpreter has 40, in A.f at bci 4");
  EXPECT_THAT(difference_of(right, wrong, {{"A.f", "cells"}}), HasSubstr("last was rebuilt as 3"));
}

TEST(Readings, OfOtherMomentsOrPlacesAreNotCompared) {
  const Reading right = reading_of({{"n", "1"}});
  Reading later = reading_of({{"n", "2"}});
  Reading elsewhere = later;
  ASSERT_NE(difference_of(right, later), "none");
  ++later.steps;
  elsewhere.frames[0].place = "A.f at bci 5";
  EXPECT_EQ(difference_of(right, later), "none");
  EXPECT_EQ(difference_of(right, elsewhere), "none");
}

TEST(Readings, ShowASplitIdentityUnlessAValueWasWithheld) {
  const Reading right = reading_of({{"b", "the same object as a", {}, 0, true}});
  Reading split = reading_of({{"b", "an instance of A"}});
  EXPECT_THAT(difference_of(right, split), HasSubstr("the interpreter has the same object as a"));
  split.has_gaps = true;
  EXPECT_EQ(difference_of(right, split), "none");
}

TEST(Readings, ShowAnyOneChangeUntilItIsKnownToBeUnsteady) {
  Random random(17);
  for (int round = 0; round < 300; ++round) {
    Reading right{3};
    for (uint64_t depth = 0, frames = 1 + random.below(4); depth < frames; ++depth) {
      ReadFrame& frame = right.frames.emplace_back(
          ReadFrame{fmt::format("m{}", depth), fmt::format("p{}", depth)});
      for (uint64_t slot = 0, slots = 1 + random.below(6); slot < slots; ++slot)
        frame.values.push_back({fmt::format("v{}", slot), std::to_string(random.below(3))});
    }
    Reading wrong = right;
    ReadFrame& frame = wrong.frames[random.below(wrong.frames.size())];
    ReadValue& value = frame.values[random.below(frame.values.size())];
    const std::string was = std::exchange(value.text, "9");
    ASSERT_EQ(difference_of(right, right), "none");
    ASSERT_EQ(difference_of(right, wrong),
              fmt::format("{} was rebuilt as 9; the interpreter has {}, in {}", value.name, was,
                          frame.place));
    UnsteadyValues unsteady;
    add_differences(right, wrong, unsteady);
    ASSERT_EQ(unsteady, (UnsteadyValues{{frame.method, value.name}}));
    ASSERT_EQ(difference_of(right, wrong, unsteady), "none");
  }
}

}  // namespace
}  // namespace deoptcheck::test
