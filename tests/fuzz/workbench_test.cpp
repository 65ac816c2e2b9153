#include "fuzz/reduce/workbench.h"

#include "testing/testing.h"

namespace deoptcheck::fuzz {
namespace {

TEST(Workbench, EqualProgramsKeepTheirJarUntilTheLastIsDone) {
  Settings settings;
  settings.vms = {test::default_jdk()};
  Workbench bench(test::layout(), settings);
  const CaseLocation location{"planted", test::source_dir() / "tests/reports/planted"};
  fs::path jar;
  {
    Workbench::Plan kept = bench.plan(location, {});
    jar = kept.runs().at(0).prepared->built.jar;
    EXPECT_EQ(bench.plan(location, {}).runs().at(0).prepared->built.jar, jar);
    EXPECT_EQ(kept.execute(kept.runs().at(0)).verdict(), Verdict::kPass);
  }
  EXPECT_FALSE(fs::exists(jar));
}

}  // namespace
}  // namespace deoptcheck::fuzz
