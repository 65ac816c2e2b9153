#include "harness/host/plan/combinations.h"

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

std::string plan_of(const PreparedCheck& check, const Capabilities& vm = {}) {
  std::string text;
  for (const Combination& one : combinations_for(check, false, {}, vm)) {
    text +=
        std::string(name_of(one.tier).substr(0, 3)) + ':' + std::string(name_of(one.trigger)) + ' ';
  }
  return text;
}

TEST(Plan, HoldsOnlyTheCombinationsThatApply) {
  PreparedCheck check;
  EXPECT_EQ(plan_of(check),
            "int:around bas:around bas:sweep bas:debugger opt:around opt:sweep opt:speculate "
            "opt:debugger ");
  check.entry.has_loop = true;
  check.warmups.emplace_back();
  EXPECT_THAT(plan_of(check), HasSubstr("opt:trap opt:speculate opt:async opt:debugger osr:sweep "
                                        "osr:trap osr:speculate osr:async osr:debugger"));
  check.entry.starts_tracing = true;
  EXPECT_EQ(plan_of(check), "int:inside bas:inside opt:inside ");
}

TEST(Plan, SpeculatesOnAVmThatDoesNotOnlyIfTheCaseAsks) {
  PreparedCheck check;
  EXPECT_THAT(plan_of(check, {.speculates = false}), Not(HasSubstr("speculate")));
  check.tuning.triggers = {Trigger::kSpeculate};
  EXPECT_EQ(plan_of(check, {.speculates = false}), "opt:speculate ");
}

}  // namespace
}  // namespace deoptcheck::test
