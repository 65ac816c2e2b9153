#include "support/text.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using Proof = Gate;
using nlohmann::json;

TEST_F(Proof, NamesMethodBciAndTierOnEveryJdk) {
  add_case("sum", kSum, kSumCheck);
  for (const fs::path& jdk : all_jdks()) {
    const GateOutput gate = run({"--vm", jdk, "--trigger", "inside"});
    ASSERT_EQ(gate.status, 0) << gate.text;
    const std::vector<json> results = gate.results("sum");
    ASSERT_EQ(results.size(), 4) << jdk;
    for (const json& result : results) {
      EXPECT_EQ(result["actual"], 55);
      EXPECT_EQ(result["tracing"], json({{"before", 0}, {"during", 1}, {"after", 0}}));
      ASSERT_EQ(result["deopts"].size(), result["tier"] == "interpreter" ? 0 : 1) << result;
      for (const json& deopt : result["deopts"]) {
        EXPECT_EQ(deopt["method"], "A.sum(I)I");
        EXPECT_EQ(deopt["bci"], 19);
        EXPECT_EQ(deopt["from"], result["tier"]);
      }
    }
  }
}

TEST_F(Proof, CountsExactlyWhatTheVmsOwnLogRecords) {
  add_case("sum", kSum, kSumCheck);
  const GateOutput gate =
      run({"--trigger", "around,inside,sweep", "--vm-option=-XX:+LogCompilation",
           "--vm-option=-XX:LogFile=" + (sandbox / "vm.log").string()});
  ASSERT_EQ(gate.status, 0) << gate.text;
  int logged = 0;
  std::string_view previous;
  const std::string log = sandbox.read("vm.log");
  for (const std::string_view line : split(log, '\n')) {
    if (line == "</deoptimized>" && previous.find("method='A sum") != std::string::npos) ++logged;
    previous = line;
  }
  EXPECT_GT(logged, 50);
  EXPECT_EQ(gate.report["summary"]["provenDeopts"], logged);
}

TEST_F(Proof, IsMissingForAMethodThatTheVmWillNotCompile) {
  add_case("sum", kSum, kSumCheck);
  const std::vector<std::string> flags = {"--tier", "baseline,optimized",
                                          "--vm-option=-XX:CompileCommand=exclude,A::sum"};
  const GateOutput gate = run(flags);
  EXPECT_EQ(gate.verdicts("sum"), "unproven");
  EXPECT_EQ(gate.status, 1);
  EXPECT_EQ(run({flags[0], flags[1], flags[2], "--allow-unproven"}).status, 2);
}

TEST_F(Proof, ATierThatTheVmLacksIsSkippedAndAGateOfSkipsIsNotGreen) {
  add_case("sum", kSum, kSumCheck);
  const GateOutput gate =
      run({"--tier", "optimized,osr,aot", "--vm-option=-XX:TieredStopAtLevel=1"});
  EXPECT_EQ(gate.verdicts("sum"), "skipped");
  EXPECT_THAT(gate.text, HasSubstr("no optimizing compiler"));
  EXPECT_EQ(gate.status, 2);
  EXPECT_EQ(run({"--tier", "baseline", "--vm-option=-Xint"}).verdicts("sum"), "skipped");
}

// The body returns whether it allocated, which only scalar replacement can spare it.
TEST_F(Proof, SweepLeavesInliningAndEscapeAnalysisWorking) {
  add_case(
      "escape", R"(
    static final com.sun.management.ThreadMXBean BEAN =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    static int twice(long[] cell) { return (int) cell[0] * 2; }
    static int body(int n) { long[] cell = new long[8]; cell[0] = n; return twice(cell); }
    static boolean allocates() {
      long id = Thread.currentThread().getId();
      long before = BEAN.getThreadAllocatedBytes(id);
      long overhead = BEAN.getThreadAllocatedBytes(id) - before;
      before = BEAN.getThreadAllocatedBytes(id);
      body(3);
      return BEAN.getThreadAllocatedBytes(id) - before > overhead;
    })",
      R"("checks": [{"method": "allocates", "returns": true}, {"method": "body", "args": [3]}])");
  const std::vector<std::string> sweep = {"--tier", "optimized", "--trigger", "sweep"};
  const std::vector<json> results = run(sweep).results("escape");
  EXPECT_EQ(results.at(0)["actual"], false);
  EXPECT_THAT(results.at(0)["place"], Not(HasSubstr("interpreter")));
  for (const json& deopt : results.at(1)["deopts"]) {
    EXPECT_EQ(deopt.value("inlinedInto", deopt["method"]), "A.body(I)I");
  }
  for (const json& method : results.at(1)["coverage"]) EXPECT_EQ(method["proven"], method["sites"]);
  EXPECT_EQ(results.at(1)["coverage"].size(), 2);
}

TEST_F(Proof, ABudgetPicksSitesByTheSeedAndSaysWhatItLeftOut) {
  add_case("sum", kSum, kSumCheck);
  const auto sweep = [&](const char* seed) {
    return run({"--tier", "baseline", "--trigger", "sweep", "--budget", "5", "--seed", seed})
        .results("sum")
        .at(0);
  };
  const json first = sweep("1");
  EXPECT_EQ(first["coverage"][0]["proven"], 5);
  EXPECT_EQ(first["coverage"][0]["unproven"], json({{"left out by the budget", 11}}));
  EXPECT_EQ(sweep("1")["deopts"], first["deopts"]);
  EXPECT_NE(sweep("2")["deopts"], first["deopts"]);
}

TEST_F(Proof, ATrapIsReportedWithItsReasonAndAbsenceOfOneIsUnproven) {
  const char* body = "static int f(int[] a, int i) { return i < 0 ? -1 : a[i]; }";
  add_case("traps", body,
           R"("checks": [{"method": "f", "warmup": [[[4], 0]], "args": [[4], -3]}])");
  add_case("calm", body, R"("checks": [{"method": "f", "warmup": [[[4], 0]], "args": [[5], 0]}])");
  const GateOutput gate = run({"--trigger", "trap"});
  EXPECT_EQ(gate.results("traps").at(0)["deopts"][0]["reason"], "unstable_if") << gate.text;
  EXPECT_EQ(gate.verdicts("traps"), "pass");
  EXPECT_EQ(gate.verdicts("calm"), "unproven");
}

TEST_F(Proof, ALibraryFromDebianIsSweptAndToggled) {
  sandbox.write("cases/lang/case.json",
                R"({"main": "Main", "classPath": ["/usr/share/java/commons-lang3.jar"]})");
  add_program("lang", R"(
    String text = org.apache.commons.lang3.StringUtils.repeat("deopt check ", 6);
    System.out.println(org.apache.commons.lang3.StringUtils.swapCase(text));
    System.out.println(org.apache.commons.lang3.StringUtils.countMatches(text, 'c'));)");
  const GateOutput gate = run({"--tier", "optimized", "--trigger", "sweep,async", "--coverage"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("org.apache.commons.lang3.StringUtils.swapCase"));
  // Whether they count as proven sites depends on what a short warm-up lets the compiler remove.
  EXPECT_GT(gate.report["summary"]["sitesReached"], 100);
  EXPECT_GT(gate.report["summary"]["provenDeopts"], 100);
}

TEST_F(Proof, TheBuiltInCasesAreGreen) {
  const GateOutput gate = run({"--artifacts", sandbox / "kept"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  int reached = 0;
  int proven = 0;
  for (const json& result : gate.report["results"]) {
    // That case holds an identity hash in a local.
    if (result["case"] != "locks/hashed") {
      EXPECT_FALSE(result.contains("leftOut")) << result["case"];
    }
    if (result["tier"] != "optimized") continue;
    for (const json& method : result.value("coverage", json::array())) {
      reached += method["reached"].get<int>();
      proven += method["proven"].get<int>();
    }
  }
  const json& summary = gate.report["summary"];
  EXPECT_GT(summary["pass"], 1200);
  EXPECT_LE(summary["skipped"].get<int>() * 20, summary["pass"]);
  EXPECT_GT(reached, 5000);
  EXPECT_GE(proven, reached * 9 / 10);
  EXPECT_GE(summary["trapsTaken"], 3000);
  EXPECT_GE(summary["trapsTaken"].get<int>() * 10, summary["trapsPlanted"].get<int>() * 6);
}

}  // namespace
}  // namespace deoptcheck::test
