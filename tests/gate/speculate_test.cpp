#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using nlohmann::json;
using ::testing::Contains;
using ::testing::IsSupersetOf;

class Speculate : public Gate {
 protected:
  // The one result of the only case.
  json speculate(std::vector<std::string> flags = {}) {
    flags.insert(flags.end(), {"--tier", "optimized", "--trigger", "speculate"});
    gate = run(flags);
    return gate.report.at("results").at(0);
  }

  void add_main(const std::string& members) {
    sandbox.write("cases/p/src/Main.java", "public class Main {\n" + members + "\n}\n");
  }

  // As in "A.f profile unstable_if".
  static std::set<std::string> forced_in(const json& result) {
    std::set<std::string> all;
    for (const json& deopt : result["deopts"]) {
      if (!deopt.contains("forcedBy")) continue;
      const std::string method = deopt["method"];
      const std::string reason = deopt["reason"];
      all.insert(fmt::format("{} {} {}", method.substr(0, method.find('(')),
                             deopt["forcedBy"].get<std::string>(),
                             reason.substr(0, reason.find("_or_"))));
    }
    return all;
  }

  GateOutput gate;
};

constexpr const char* kEveryKindOfBet = R"(
  interface Shape { int size(); }
  static class Dot implements Shape { public int size() { return 1; } }
  static class Bar implements Shape { public int size() { return 9; } }
  static final Object[] THINGS = {new Dot(), new Bar(), null};
  static int side(int i) { return i > 0 ? 3 : 4; }
  static int arm(int i) { switch (i) { case 0: return 5; case 1: return 7; default: return 2; } }
  static int receive(Shape shape) { return shape.size(); }
  static int cast(Object thing) { return thing instanceof Dot ? 1 : 0; }
  static int f(int[] cells, int n) {
    int total = cells[n];
    for (int i = 0; i < 3; i++) total += side(i) + arm(i) + cast(THINGS[i]) + receive((Shape) THINGS[i & 1]);
    return total;
  })";
constexpr const char* kItsCheck = R"("checks": [{"method": "f", "args": [[4, 5], 1]}])";

TEST_F(Speculate, TakesTrapsInEachWayThatTheJdkAllows) {
  add_case("bets", kEveryKindOfBet, kItsCheck);
  for (const fs::path& jdk : all_jdks()) {
    const json result = speculate({"--vm", jdk});
    ASSERT_EQ(gate.status, 0) << gate.text;
    EXPECT_THAT(forced_in(result),
                IsSupersetOf({"A.side branch unstable_if", "A.f arguments range_check",
                              "A.f arguments null_check"}));
    const bool is_jdk8 = result["vm"].get<std::string>().starts_with("hotspot-8");
    EXPECT_EQ(result.contains("profileTrouble"), is_jdk8);
    if (is_jdk8) continue;
    EXPECT_THAT(forced_in(result),
                IsSupersetOf({"A.side profile unstable_if", "A.arm profile unstable_if",
                              "A.receive profile class_check", "A.cast profile null_check"}));
  }
}

TEST_F(Speculate, CountsTrapsByMethodAndReasonInEveryReport) {
  add_case("bets", kEveryKindOfBet, kItsCheck);
  const json result = speculate({"--coverage", "--html", sandbox / "page.html"});
  json sums = {{"planted", 0}, {"taken", 0}};
  for (const json& method : result["traps"]) {
    for (const json& count : method["reasons"]) {
      for (const char* key : {"planted", "taken"})
        sums[key] = sums[key].get<int>() + count[key].get<int>();
    }
  }
  EXPECT_EQ(gate.report["summary"]["trapsPlanted"], sums["planted"]);
  EXPECT_EQ(gate.report["summary"]["trapsTaken"], sums["taken"]);
  EXPECT_LT(sums["taken"], sums["planted"]);
  const char* line = "A.side(I)I: 5 of 5 traps taken: 3/3 added_branch, 2/2 unstable_if";
  EXPECT_THAT(gate.text, HasSubstr(line));
  EXPECT_THAT(sandbox.read("page.html"), HasSubstr(line));
}

TEST_F(Speculate, LeavesAProfileOfAnotherLayoutAloneAndSaysSo) {
  add_case("bets", kEveryKindOfBet, kItsCheck);
  const json result = speculate({"--vm-option=-XX:TypeProfileWidth=1"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_THAT(gate.text, HasSubstr("no profile was edited on hotspot"));
  EXPECT_THAT(forced_in(result), ::testing::Each(Not(HasSubstr(" profile "))));
  EXPECT_THAT(forced_in(result),
              IsSupersetOf({"A.side branch unstable_if", "A.f arguments range_check"}));
}

TEST_F(Speculate, ABudgetBoundsEachWayAndSaysWhatItLeftOut) {
  add_case("bets", kEveryKindOfBet, kItsCheck);
  speculate({"--budget", "2"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_LE(gate.report["summary"]["trapsTaken"], 6);
  EXPECT_THAT(gate.text, HasSubstr("left out by the budget"));
}

TEST_F(Speculate, ABudgetThatPicksOnlyDeadCodeStillProvesTheBody) {
  std::string dead;
  for (int i = 0; i < 60; ++i) dead += "count += Math.abs(count);";
  add_case("a",
           "static int count; static void g() { Integer.parseInt(\"\"); " + dead +
               "} static int h() { try { g(); } catch (NumberFormatException e) {} return 1; }",
           R"("checks": [{"method": "h"}])");
  const json result = speculate({"--budget", "1"});
  EXPECT_THAT(forced_in(result), Contains("A.h branch unstable_if")) << gate.text;
}

TEST_F(Speculate, CallsAProgramsHotMethodsWithOtherArgumentsAndObjects) {
  add_main(R"(
    static final class Cell { int[] values = {1, 2}; int index; int get() { return values[index]; } }
    static int share(int total, int parts) { return total / parts; }
    public static void main(String[] args) {
      Cell cell = new Cell();
      long sum = 0;
      for (int i = 0; i < 3000; i++) sum += cell.get() + share(i, 7);
      System.out.println(sum);
    })");
  EXPECT_THAT(forced_in(speculate()), IsSupersetOf({"Main.share arguments div0_check",
                                                    "Main$Cell.get arguments range_check",
                                                    "Main$Cell.get arguments null_check"}));
  EXPECT_EQ(gate.status, 0) << gate.text;
}

TEST_F(Speculate, FindsTheEndOfATableThatMainHasMade) {
  add_main(R"(
    static byte[] table;
    static void put(int at) {
      table[at] = 1;
      table[at + 1] = 2;
    }
    public static void main(String[] args) {
      table = new byte[777];
      for (int i = 0; i < 3000; i++) put(i & 63);
      System.out.println(table[64]);
    })");
  const json result = speculate({"--vm-option=-XX:-RangeCheckElimination"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  std::set<int> lines;
  for (const json& deopt : result["deopts"]) {
    if (deopt.value("reason", "") == "range_check") lines.insert(deopt["line"].get<int>());
  }
  EXPECT_THAT(lines, ::testing::ElementsAre(5, 6));
}

TEST_F(Speculate, GivesNoOtherArgumentsToAMethodThatMayReachOutsideTheVm) {
  add_main(fmt::format(R"(
    static void touch(int n) {{ new java.io.File("{}", "made" + n).mkdir(); }}
    static final java.util.function.IntConsumer LATER = n -> touch(n);
    static int direct(int n) {{ if (n != 5) touch(n); return n; }}
    static int byLambda(int n) {{ if (n != 5) LATER.accept(n); return n; }}
    static int byExit(int n) {{ if (n != 5) Runtime.getRuntime().halt(3); return n; }}
    static int pure(int n) {{ return n != 5 ? 1 : 2; }}
    public static void main(String[] args) {{
      long sum = 0;
      for (int i = 0; i < 3000; i++) sum += direct(5) + byLambda(5) + byExit(5) + pure(5);
      System.out.println(sum);
    }})",
                       (sandbox / "tmp").string()));
  EXPECT_THAT(forced_in(speculate()), Contains("Main.pure arguments unstable_if"));
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_TRUE(fs::is_empty(sandbox / "tmp"));
}

TEST_F(Speculate, OtherArgumentsThatNeverEndOrUseUpTheVmAreDropped) {
  add_case("a", R"(
    static int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
    static long f(long stop, int levels, int size) {
      long steps = 0;
      for (long i = 0; i != stop; i += 2) {
        try { steps += i; } catch (Throwable swallowed) { steps--; }
      }
      return steps + depth(levels) + new long[size * size].length;
    })",
           R"("checks": [{"method": "f", "args": [10, 3, 4]}])");
  const json result = speculate();
  EXPECT_EQ(result["verdict"], "pass") << gate.text;
  EXPECT_FALSE(result.contains("leftOut"));
}

TEST_F(Speculate, MethodsWhoseOtherAnswersHangOnIdentityHashesAreLeftOutByName) {
  std::string members = "static final Object KEY = new Object();";
  std::string calls = "0";
  for (int i = 0; i < 9; ++i) {
    members += fmt::format("static int f{}(int n) {{ return n == 5 ? 1 : KEY.hashCode(); }}", i);
    calls += fmt::format(" + f{}(5)", i);
  }
  add_main(
      members +
      "public static void main(String[] a) { long s = 0; for (int i = 0; i < 2000; i++) s += " +
      calls + "; System.out.println(s); }");
  const json result = speculate({"--budget", "2"});
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_EQ(result["leftOut"].front(), "calls of Main.f0(I)I with other arguments");
  EXPECT_EQ(result["leftOut"].back(), "all calls with other arguments");
}

TEST_F(Speculate, AProgramThatRunsInOnePassGetsTrapsToo) {
  add_main(R"(
    static int mix(int n) { return n * 31 + (n >> 3); }
    public static void main(String[] args) throws Exception {
      if (System.setProperty("has.run", "") != null) throw new IllegalStateException();
      int sum = 0;
      for (int round = 0; round < 400; round++) {
        for (int i = 0; i < 20000; i++) sum += mix(i);
        Thread.sleep(2);
      }
      System.out.println(sum);
    })");
  const json result = speculate();
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_EQ(result["onePass"], true);
  EXPECT_THAT(forced_in(result),
              IsSupersetOf({"Main.main branch unstable_if", "Main.mix branch unstable_if"}));
}

constexpr const char* kLocalLock =
    "static int f(int n) { int[] cell = {n}; synchronized (cell) { cell[0]++; } return 100 / "
    "cell[0]; }";

TEST_F(Speculate, AProofSaysWhatWasRemovedAndACaseCanRequireIt) {
  const std::string check = R"("checks": [{"method": "f", "args": [4]}], "proves": )";
  add_case("a", kLocalLock,
           check + R"({"removed": ["Allocation", "lock"], "traps": ["div0_check"]})");
  EXPECT_EQ(speculate()["deopts"][0]["removed"], json({{"allocations", 1}, {"locks", 1}}));
  EXPECT_EQ(gate.status, 0) << gate.text;
  EXPECT_EQ(speculate({"--vm-option=-XX:-EliminateLocks"})["reason"], "ruled-out");
  add_case("a", kLocalLock,
           check + R"({"removed": ["lock"]}, "vmOptions": ["-XX:-EliminateLocks"])");
  EXPECT_EQ(speculate()["reason"], "no-mechanism");
  EXPECT_EQ(gate.status, 1);
  add_case("a", kLocalLock, check + R"({"traps": ["class_check"]})");
  EXPECT_THAT(speculate()["message"], HasSubstr("no trap for class_check"));
}

TEST_F(Speculate, ASlowBodyGetsTheWholeWarmUpThatItsMechanismNeeds) {
  add_case("a", R"(
    static int[] kept;
    static int f(int n) {
      int[] cell = {n};
      if (n < 0) kept = cell;
      kept = new int[200000];
      kept = null;
      Deopt.here();
      return cell[0];
    })",
           R"("checks": [{"method": "f", "args": [4]}], "proves": {"removed": ["allocation"]})");
  const GateOutput inside = run({"--tier", "optimized", "--trigger", "inside"});
  EXPECT_EQ(inside.status, 0) << inside.text;
}

TEST_F(Speculate, AMechanismThatIsMalformedOrThatNoRunChecksIsAnError) {
  const std::map<std::string, std::string> errors = {
      {R"({})", "requires nothing"},
      {R"({"removed": ["locks"]})", "allocation or lock"},
      {R"({"traps": ["range check"]})", "such as range_check"},
      {R"({"traps": ["x"], "tier": "baseline"})", "optimized or osr"},
      {R"({"traps": ["x"], "tier": "osr"})", "lacks that run"},
      {R"({"removed": ["lock"]}, "triggers": ["sweep"])", "lacks that run"}};
  for (const auto& [proves, cause] : errors) {
    add_case("a", kLocalLock, R"("checks": [{"method": "f", "args": [4]}], "proves": )" + proves);
    const GateOutput bad = run();
    EXPECT_EQ(bad.status, 2) << proves;
    EXPECT_THAT(bad.text, ::testing::AllOf(HasSubstr("case.json"), HasSubstr(cause)));
  }
}

TEST_F(Speculate, ASweepDoesNotCountSitesInCodeThatItsHooksChanged) {
  add_case("a", R"(
    static final Object LOCK = new Object();
    static int count;
    static int f() { synchronized (LOCK) { count++; } synchronized (LOCK) { return ++count; } })",
           R"("checks": [{"method": "f"}])");
  const json result = run({"--tier", "optimized", "--trigger", "sweep"}).results("a").at(0);
  EXPECT_EQ(result["verdict"], "pass");
  EXPECT_EQ(result["coverage"][0]["proven"], 0);
  EXPECT_GT(result["coverage"][0]["unproven"]["in code that a hook changed"], 10);
}

}  // namespace
}  // namespace deoptcheck::test
