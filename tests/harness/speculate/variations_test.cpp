#include "harness/worker/triggers/speculate/variations.h"

#include <algorithm>

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using ::testing::IsSupersetOf;

MethodInfo method_with(std::string descriptor, Freedom freedom, bool is_static = true) {
  MethodInfo method;
  method.descriptor = std::move(descriptor);
  method.freedom = freedom;
  method.is_static = is_static;
  return method;
}

std::vector<int64_t> other_ints(Freedom freedom) {
  Random random(1);
  std::vector<int64_t> all;
  for (const Variation& one :
       variations_of({{{"I", 20}}, {{"I", 24}}}, method_with("(I)V", freedom),
                     std::vector<int64_t>{700}, random)) {
    all.push_back(one.arguments.front().bits);
  }
  return all;
}

TEST(Variations, AreNearThoseSeenAtTheCodesConstantsAndAtTheBounds) {
  EXPECT_THAT(other_ints(Freedom::kAny),
              IsSupersetOf({19, 25, 0, -1, 699, 700, 701, INT32_MIN, INT32_MAX}));
}

TEST(Variations, StaySmallWhereTheyMaySizeAnAllocation) {
  const std::vector<int64_t> all = other_ints(Freedom::kNear);
  EXPECT_EQ(std::ranges::min(all), -1);
  EXPECT_EQ(std::ranges::max(all), 25);
}

TEST(Variations, FindBothEdgesOfTheUsualPathByHalving) {
  Random random(5);
  for (int i = 0; i < 100; ++i) {
    const int64_t least = -static_cast<int64_t>(random.next() >> (2 + random.below(60)));
    const auto most = static_cast<int64_t>(random.next() >> (2 + random.below(60)));
    const auto is_usual = [&](const Arguments& one) {
      return one[0].bits >= least && one[0].bits <= most;
    };
    std::vector<int64_t> edges;
    for (const Variation& one : edges_of({{"J", 0}}, method_with("(J)V", Freedom::kAny), is_usual))
      edges.push_back(one.arguments[0].bits);
    ASSERT_THAT(edges, ::testing::ElementsAre(least, least - 1, most, most + 1));
    ASSERT_TRUE(edges_of({{"J", 0}}, method_with("(J)V", Freedom::kNear), is_usual).empty());
  }
}

TEST(Variations, ChangeOneArgumentWithinItsTypeAndNeverTheReceiverToNull) {
  const MethodInfo method = method_with("(BCZ[JLjava/lang/String;)V", Freedom::kAny, false);
  for (uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const auto any = [&] { return static_cast<int64_t>(random.next()); };
    const Arguments seen = {{"LA;", 0, {}, {{"I", static_cast<int32_t>(any())}}},
                            {"B", static_cast<int8_t>(any())},
                            {"C", any() & 0xFFFF},
                            {"Z", any() & 1},
                            {"[J", 0, {}, std::vector<Value>(random.below(9), {"J", any()})},
                            {std::string(kStringType), 0, u"ab"}};
    std::set<size_t> changed;
    for (const Variation& one :
         variations_of({seen}, method, std::vector{any(), INT64_MAX}, random)) {
      changed.insert(one.changed);
      for (size_t i = 0; i < seen.size(); ++i)
        ASSERT_EQ(one.arguments[i] != seen[i], i == one.changed);
      ASSERT_EQ(one.arguments[0].elements.size(), 1);
      ASSERT_EQ(one.arguments[1].bits, static_cast<int8_t>(one.arguments[1].bits));
      ASSERT_EQ(one.arguments[2].bits >> 16, 0);
      ASSERT_EQ(one.arguments[3].bits >> 1, 0);
    }
    ASSERT_EQ(changed.size(), seen.size());
  }
}

}  // namespace
}  // namespace deoptcheck::test
