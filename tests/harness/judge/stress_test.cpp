#include <fmt/format.h>

#include "harness/host/stress/narrowing.h"
#include "harness/judge/stress_judge.h"
#include "harness/model/observation.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// A mock workload that does well in every manner, on a VM that proves one of two methods.
class StressCourt : public ::testing::Test {
 protected:
  using End = Performance::End;

  StressCourt() {
    charge.name.tier = Tier::kTiered;
    charge.name.trigger = Trigger::kStress;
    vm.control = Control::kDeoptimized;
    Deopt& deopt = news.deopts.emplace_back();
    deopt.method = "A.f()V";
    deopt.evidence = kEvidenceOfRecheck;
  }

  // As in "fail wrong-outcome".
  std::string ruling() {
    std::vector<Performance> all;
    manners.clear();
    while (true) {
      const auto step = judge(charge, all);
      if (const auto* result = std::get_if<RunResult>(&step))
        return fmt::format("{} {}", name_of(result->verdict()),
                           result->reason() ? name_of(*result->reason()) : "-");
      const Manner manner = std::get<Manner>(step);
      const auto earlier = static_cast<size_t>(std::ranges::count(manners, manner));
      manners.push_back(manner);
      Performance& made = all.emplace_back(Performance{manner});
      if (const std::vector<End>& own = ends[manner]; !own.empty())
        made.end = own[std::min(earlier, own.size() - 1)];
      if (std::ranges::count(crashing, manner) > 0) made.crash.emplace();
      if (manner == Manner::kPlain || !starts_vm) continue;
      made.vms = {vm};
      made.tally.add(news);
    }
  }

  StressCharge charge;
  StressedVm vm{"/jdk/libjvm.so", "hotspot-17"};
  StressNews news{{"A.f()V", "A.g()V"}, {"A.f()V"}};
  bool starts_vm = true;
  std::map<Manner, std::vector<End>> ends;  // of each run in turn; the last goes on
  std::vector<Manner> crashing;
  std::vector<Manner> manners;
};

TEST_F(StressCourt, AGreenCommandRunsOnce) {
  EXPECT_EQ(ruling(), "pass -");
  EXPECT_EQ(manners, std::vector{Manner::kStressed});
}

TEST_F(StressCourt, GreenOwesAProof) {
  charge.least_percent_proven = 51;
  EXPECT_EQ(ruling(), "unproven too-few-proven");
  charge.least_percent_proven = 50;
  EXPECT_EQ(ruling(), "pass -");
  vm.control = Control::kNoEvidence;
  EXPECT_EQ(ruling(), "unproven stayed-compiled");
  vm.control = Control::kDeoptimized;
  news.deopts.clear();
  EXPECT_EQ(ruling(), "unproven not-caught");
  news = {};
  EXPECT_EQ(ruling(), "unproven not-compiled");
  starts_vm = false;
  EXPECT_EQ(ruling(), "unproven no-evidence");
}

TEST_F(StressCourt, AProofInAnotherVmDoesNotCountForTheOneThatWasNamed) {
  charge.required_library = "/other/libjvm.so";
  EXPECT_EQ(ruling(), "error set-up");
}

TEST_F(StressCourt, TheVmIsBlamedOnlyAfterEachControl) {
  ends[Manner::kStressed] = {End::kBadly};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  vm.watches_compiler = true;
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  ends[Manner::kTraced] = {End::kBadly};
  EXPECT_EQ(ruling(), "skipped cannot-bear-stress");
  vm.watches_compiler = false;
  ends[Manner::kSham] = {End::kBadly};
  EXPECT_EQ(ruling(), "skipped cannot-bear-stress");
  ends[Manner::kPlain] = {End::kBadly};
  EXPECT_EQ(ruling(), "error fails-already");
}

TEST_F(StressCourt, AFailureThatStaysAwayIsRedUnlessItComesWithoutStress) {
  ends[Manner::kStressed] = {End::kBadly, End::kWell};
  EXPECT_EQ(ruling(), "fail wrong-outcome");
  ends[Manner::kPlain] = {End::kWell, End::kWell, End::kBadly};
  EXPECT_EQ(ruling(), "error unstable");
}

TEST_F(StressCourt, ACrashCountsThoughTheCommandHidesIt) {
  crashing = {Manner::kStressed};
  EXPECT_EQ(ruling(), "crash crashed");
  crashing.push_back(Manner::kSham);
  EXPECT_EQ(ruling(), "pass -");
}

TEST_F(StressCourt, WithoutControlsNothingRunsTwice) {
  charge.has_controls = false;
  ends[Manner::kStressed] = {End::kBadly};
  EXPECT_EQ(ruling(), "error no-control");
  EXPECT_EQ(manners.size(), 1);
  crashing = {Manner::kStressed};
  EXPECT_EQ(ruling(), "crash crashed");
}

TEST_F(StressCourt, ATestThatFailsOrSkipsItselfIsNotStressed) {
  charge.is_plain_first = true;
  ends[Manner::kPlain] = {End::kDeclined};
  EXPECT_EQ(ruling(), "skipped requirement");
  ends[Manner::kPlain] = {End::kBadly};
  EXPECT_EQ(ruling(), "error fails-already");
  EXPECT_EQ(manners, std::vector{Manner::kPlain});
}

TEST(StressNarrowing, FindsAnyOnePlaceAmongHundreds) {
  Random random(16);
  std::vector<Scope> all(600);
  for (int i = 0; i < 600; ++i) all[i] = {fmt::format("A.m{}()V", i / 6), i % 6};
  for (int round = 0; round < 40; ++round) {
    const Scope guilty = all[random.below(all.size())];
    int runs = 0;
    const auto retry = [&](const StressOrders& orders) -> std::optional<Performance> {
      ++runs;
      StressNews news;
      std::ranges::copy_if(all, std::back_inserter(news.toggled), [&](const Scope& place) {
        return orders.places.empty() || std::ranges::any_of(orders.places, [&](const Scope& one) {
                 return one.method == place.method && (one.bci < 0 || one.bci == place.bci);
               });
      });
      if (!orders.has(Trigger::kSweep) || std::ranges::count(news.toggled, guilty) == 0)
        return std::nullopt;
      Performance failure;
      failure.tally.add(news);
      return failure;
    };
    const Narrowed found = narrow({{}, retry({}).value_or(Performance())}, 40, retry);
    ASSERT_EQ(found.orders.places, std::vector{guilty});
    ASSERT_EQ(found.orders.trigger, Trigger::kSweep);
    ASSERT_LE(runs, 41);
  }
}

TEST(StressNarrowing, NamesNoPlaceIfTheFailureStaysAway) {
  Performance failure;
  failure.tally.add({.toggled = {{"A.f()V", 3}}});
  const Narrowed found =
      narrow({{}, failure}, 40, [](const StressOrders&) { return std::nullopt; });
  EXPECT_TRUE(found.orders.places.empty());
  EXPECT_FALSE(guilty_deopt(found));
}

TEST(StressedClasses, AreTheUsersOwnOrThoseOfAPattern) {
  EXPECT_TRUE(is_chosen_class({}, "com.shop.Cart"));
  EXPECT_FALSE(is_chosen_class({}, "org.junit.Assert"));
  EXPECT_FALSE(is_chosen_class({}, "java.util.HashMap"));
  EXPECT_TRUE(is_chosen_class({"com.shop"}, "com.shop.pay.Card$1"));
  EXPECT_FALSE(is_chosen_class({"com.shop"}, "com.shopping.Cart"));
  EXPECT_TRUE(is_chosen_class({"*.Cart"}, "com.shop.Cart$Line"));
  EXPECT_FALSE(is_chosen_class({"*"}, "java.lang.DeoptcheckHooks"));
}

}  // namespace
}  // namespace deoptcheck::test
