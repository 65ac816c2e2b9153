#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using Debugger = Gate;

TEST_F(Debugger, ProvesFramesWithRemovedObjectsAndLocks) {
  add_case("removed", R"(int x;
    static int twice(A a) { return 2 * a.x; }
    static int f(int n) { A a = new A(); synchronized (a) { a.x = n; n += twice(a); } return n; })",
           R"("checks": [{"method": "f", "args": [4], "returns": 12}])");
  for (const fs::path& jdk : all_jdks()) {
    const GateOutput gate =
        run({"--vm", jdk, "--trigger", "debugger", "--tier", "baseline,optimized"});
    ASSERT_EQ(gate.verdicts("removed"), "pass") << gate.text;
    for (const nlohmann::json& result : gate.results("removed"))
      EXPECT_EQ(result["deopts"][0]["evidence"], "vm-log+debugger");
  }
}

TEST_F(Debugger, ADeadLocalIsNoDifferenceAndAnUnsteadyOneIsNamed) {
  add_case("times",
           "static int f(int n) { long dead = System.nanoTime(); long now = System.nanoTime(); n "
           "+= 2; return now == 0 ? 0 : n; }",
           R"("checks": [{"method": "f", "args": [4], "returns": 6}])");
  const GateOutput gate = run({"--trigger", "sweep,debugger", "--tier", "optimized"});
  EXPECT_EQ(gate.verdicts("times"), "pass") << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("in frames: now in A.f(I)I"));
  EXPECT_THAT(gate.text, Not(HasSubstr("dead in")));
}

TEST_F(Debugger, DoesNotChangeACallThatTouchesTheWorld) {
  add_case(
      "writes",
      fmt::format(
          R"(static int f(int n) throws Exception {{ n *= 2; new java.io.File("{}/made/" + n).mkdirs(); return n; }})",
          sandbox.path().string()),
      R"("checks": [{"method": "f", "args": [4], "returns": 8}])");
  EXPECT_EQ(run({"--trigger", "debugger", "--tier", "baseline"}).verdicts("writes"), "pass");
  EXPECT_EQ(visible_entries(sandbox / "made"), std::vector{sandbox / "made/8"});
}

// The default JDK has these bugs.
class OpenBug : public Gate {
 protected:
  GateOutput run_case(const char* name, const char* trigger, const char* tier = "optimized") const {
    return run({source_dir() / "cases/open-bugs" / name, "--tier", tier, "--trigger", trigger,
                "--artifacts", sandbox / "kept", "--html", sandbox / "page.html"});
  }
};

TEST_F(OpenBug, ABreakpointThatCompiledCodeMissesIsRed) {
  EXPECT_EQ(run_case("breakpoint-behind-handle", "debugger").status, 0);
  const GateOutput gate = run_case("breakpoint-behind-handle", "debugger", "baseline");
  EXPECT_EQ(gate.status, 1) << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("the hook; the interpreter has the hook, the breakpoint"));
}

TEST_F(OpenBug, IsNamedByItsValueAndKeptForAReport) {
  const GateOutput gate = run_case("copy-behind-common-branch", "speculate");
  if (gate.status == 0) GTEST_SKIP() << "this JDK does not have JDK-8370416";
  const nlohmann::json result = gate.report["results"][0];
  EXPECT_THAT(result["wrongValue"].get<std::string>(),
              ::testing::ContainsRegex(R"(^[a-z]+\[[0-9]+\] was rebuilt as .*Ledger.java:)"));
  const fs::path folder = visible_entries(sandbox / "kept").at(0);
  EXPECT_THAT(sandbox.read(folder / "failure.txt"), HasSubstr(result["wrongValue"]));
  EXPECT_THAT(sandbox.read(folder / "vm.txt"), HasSubstr("-XX:+LogCompilation"));
  EXPECT_THAT(sandbox.read(folder / "compilation.log"), HasSubstr("<uncommon_trap"));
  EXPECT_THAT(sandbox.read(folder / "replay.log"), HasSubstr("compile Ledger book"));
  EXPECT_THAT(sandbox.read(folder / "debug.sh"), HasSubstr("--gdb"));
  EXPECT_THAT(sandbox.read("page.html"), HasSubstr("-XX:+LogCompilation"));
}

}  // namespace
}  // namespace deoptcheck::test
