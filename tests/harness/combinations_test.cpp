#include "harness/host/plan/combinations.h"

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

std::string plan_of(const PreparedCheck& check) {
  std::string text;
  for (const Combination& one : combinations_for(check, false, {})) {
    text +=
        std::string(name_of(one.tier).substr(0, 3)) + ':' + std::string(name_of(one.trigger)) + ' ';
  }
  return text;
}

TEST(Plan, HoldsOnlyTheCombinationsThatApply) {
  PreparedCheck check;
  EXPECT_EQ(plan_of(check), "int:around bas:around bas:sweep opt:around opt:sweep ");
  check.entry.has_loop = true;
  check.warmups.emplace_back();
  EXPECT_THAT(plan_of(check),
              HasSubstr("opt:sweep opt:trap opt:async osr:sweep osr:trap osr:async"));
  check.entry.starts_tracing = true;
  EXPECT_EQ(plan_of(check), "int:inside bas:inside opt:inside ");
}

}  // namespace
}  // namespace deoptcheck::test
