#include "support/text.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using Verdicts = Gate;

constexpr const char* kOneCheck = R"("checks": [{"method": "f", "returns": 1}])";

TEST_F(Verdicts, EachFailureGetsItsOwnAndTheOtherCasesStillRun) {
  add_case("a-good", kSum, kSumCheck);
  add_case("b-wrong", kSum, R"("checks": [{"method": "sum", "args": [10], "returns": 56}])");
  add_case(
      "c-crash",
      R"(static int f() throws Exception { if (System.getProperty("java.vm.info").contains("interpreted")) return 1;
      java.lang.reflect.Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true);
      Object unsafe = field.get(null);
      unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 8L, 0L);
      return 1; })",
      kOneCheck);
  add_case(
      "d-hang",
      R"(static int f() { while (!System.getProperty("java.vm.info").contains("interpreted")) Thread.yield(); return 1; })",
      kOneCheck);
  add_case("e-exit", R"(static int f() throws Exception {
      if (!System.getProperty("java.vm.info").contains("interpreted")) System.class.getMethod("exit", int.class).invoke(null, 0);
      return 1; })",
           kOneCheck);
  add_case("f-bad", "static int f() { return }", kOneCheck);
  add_case("g-good", kSum, kSumCheck);
  const GateOutput gate =
      run({"--tier", "baseline", "--trigger", "around", "--timeout", "6", "--jobs", "1"});
  std::string verdicts;
  for (const auto& result : gate.report["results"])
    verdicts += result["verdict"].get<std::string>() + ' ';
  EXPECT_EQ(verdicts, "pass fail crash timeout crash error pass ") << gate.text;
  EXPECT_EQ(gate.status, 1);

  const auto kept = [&](const char* name) {
    return read_file(gate.results(name).at(0)["artifacts"].at(0).get<std::string>(), kMiB);
  };
  EXPECT_THAT(kept("c-crash"), HasSubstr("SIGSEGV"));
  EXPECT_THAT(kept("d-hang"), HasSubstr("A.f(A.java:4)"));
  EXPECT_THAT(gate.text, HasSubstr("f-bad/src/A.java:4:25: error:"));
  EXPECT_TRUE(fs::is_empty(sandbox / "tmp"));

  const nlohmann::json wrong = gate.results("b-wrong").at(0);
  EXPECT_EQ(wrong["repeatedAlone"], true);
  const CommandOutput again = run_command(
      {.argv = {"sh", "-c", program().parent_path() / wrong["reproduce"].get<std::string>()},
       .set_environment = environment});
  EXPECT_EQ(again.status.code, 1);
  EXPECT_THAT(again.text, HasSubstr("expected  56\n  actual    55"));
}

TEST_F(Verdicts, AHangAfterATrapIsMeasuredByTheReferencesPace) {
  add_case("hang", R"(static int f(int rare) {
      while (rare != 0 && !System.getProperty("java.vm.info").contains("interpreted")) Thread.yield();
      return 1; })",
           R"("checks": [{"method": "f", "args": [1], "warmup": [[0]]}])");
  const GateOutput gate = run({"--tier", "optimized", "--trigger", "trap"});
  EXPECT_EQ(gate.verdicts("hang"), "timeout");
  EXPECT_THAT(gate.text, testing::ContainsRegex("no progress for [12]?[0-9] s"));
}

TEST_F(Verdicts, AResultThatOnlyDeoptimizationChangesIsBlamedOnItsSite) {
  // Hides from the planner that it reads the mode.
  add_case("mode", R"(static int f() throws Exception {
      Deopt.here();
      return 1 + (Integer) VMDebug.class.getMethod("getMethod".concat("TracingMode")).invoke(null); })",
           R"("checks": [{"method": "f"}], "tracing": {"during": 1})");
  const GateOutput gate = run({"--tier", "interpreter", "--trigger", "inside"});
  EXPECT_EQ(gate.verdicts("mode"), "fail");
  EXPECT_THAT(gate.text, HasSubstr("expected  1\n  actual    2"));
  EXPECT_TRUE(
      run_command({{"dmtracedump", gate.results("mode").at(0)["artifacts"].at(0)}}).status.ok());
}

TEST_F(Verdicts, ValuesOfEveryTypeGoInAndComeOut) {
  add_case("types", R"(
    static int calls;
    static Object[] all(boolean z, byte b, char c, short s, long j, float f, double d, String t,
                        int[][] a, Integer box) { return new Object[] {z, b, c, s, j, f, d, t, a, box}; }
    private static int count() { return ++calls; }
    static void nothing() {}
    static int divide(int a, int b) { return a / b; })",
           R"("checks": [
    {"method": "all", "args": [true, -128, "é", -2, -9223372036854775807, 0.1, "-Infinity", "a\u0000😀", [[1], null], 7],
     "returns": [true, -128, "é", -2, -9223372036854775807, 0.1, "-Infinity", "a\u0000😀", [[1], null], 7]},
    {"method": "count", "returns": 1},
    {"method": "nothing"},
    {"method": "divide", "args": [1, 0], "throws": "java.lang.ArithmeticException"}])");
  const GateOutput gate = run({"--tier", "optimized"});
  EXPECT_EQ(gate.verdicts("types"), "pass") << gate.text;
}

TEST_F(Verdicts, TracingModesAreChecked) {
  const std::string start =
      R"(dalvik.system.VMDebug.startMethodTracing("/dev/null", 0, 0, false, 1);)";
  add_case("sees", "static int f() { Deopt.here(); return VMDebug.getMethodTracingMode(); }",
           kOneCheck);
  add_case("wrong", kSum, kSumCheck + std::string(R"(, "tracing": {"after": 1})"));
  add_program("stops", start + "dalvik.system.VMDebug.stopMethodTracing();");
  add_program("forgets", start);
  const GateOutput gate = run({"--tier", "interpreter,baseline", "--trigger", "inside"});
  EXPECT_EQ(gate.verdicts("sees") + gate.verdicts("stops"), "passpass") << gate.text;
  EXPECT_EQ(gate.verdicts("wrong") + gate.verdicts("forgets"), "failfail");
  EXPECT_THAT(gate.results("forgets").at(0)["message"], HasSubstr("Still tracing."));
}

TEST_F(Verdicts, SamplingHasMode2AndDeoptimizesNothing) {
  add_case("sampled", kSum, kSumCheck + std::string(R"(, "tracing": {"during": 2})"));
  const GateOutput gate = run();
  EXPECT_EQ(gate.verdicts("sampled"), "pass") << gate.text;
  EXPECT_EQ(gate.results("sampled").back()["tracing"]["during"], 2);
  EXPECT_EQ(gate.report["summary"]["provenDeopts"], 0);
}

TEST_F(Verdicts, TheTraceIsCheckedForCallsCountsUnwindsAndOrder) {
  const auto add = [&](const char* name, const std::string& trace) {
    add_case(name, R"(static void first() {} static void last() { throw new Error(); }
        static int f() { first(); first(); try { last(); } catch (Error e) { return 1; } return 0; })",
             kOneCheck + (R"(, "trace": )" + trace));
  };
  add("met", R"({"calls": [{"method": "f", "count": 1}, {"method": "A.first", "count": 2},
      {"method": "A.last()V", "unwinds": 1}], "order": ["f", "first", "first", "last"]})");
  add("absent", R"({"calls": [{"method": "ast"}]})");
  add("count", R"({"calls": [{"method": "first", "count": 3}]})");
  add("unwinds", R"({"calls": [{"method": "first", "unwinds": 1}]})");
  add("order", R"({"order": ["last", "first"]})");
  const GateOutput gate = run({"--tier", "optimized", "--trigger", "around"});
  EXPECT_EQ(gate.verdicts("met"), "pass") << gate.text;
  for (const char* message : {"no call of ast", "2 calls of first, expected 3",
                              "0 unwinds of first, expected 1", "no call of first after last"}) {
    EXPECT_THAT(gate.text, HasSubstr(message));
  }
}

TEST_F(Verdicts, ProgramsAreComparedWithTheirFileOrTheInterpreter) {
  add_program("file", R"(System.out.println("one"); System.exit(0);)");
  sandbox.write("cases/file/expected-stdout.txt", "\xEF\xBB\xBFone \r\n");
  add_program("wrong", R"(System.out.println("one\ntwo");)");
  sandbox.write("cases/wrong/expected-stdout.txt", "one\n2\n");
  add_program("clock", "System.out.println(System.nanoTime());");
  sandbox.write("cases/clock/expected-stdout.txt", "1\n");
  add_program("throws", "throw new IllegalStateException();");
  sandbox.write("cases/Single.java", R"(package p; public class Other {
      static { System.out.println("once"); }
      public static void main(String[] a) { new Thread(() -> System.out.println(6 * 7)).start(); } })");
  const GateOutput gate = run({"--tier", "tiered,baseline", "--trigger", "around,trap"});
  EXPECT_EQ(gate.verdicts("file") + gate.verdicts("Single"), "passpass") << gate.text;
  EXPECT_EQ(gate.verdicts("wrong"), "fail");
  EXPECT_EQ(gate.results("wrong").at(0)["message"], "wrong output at line 2");
  EXPECT_THAT(gate.results("clock").at(0)["message"], HasSubstr("nondeterministic"));
  EXPECT_THAT(gate.results("throws").at(0)["message"], HasSubstr("fails in the interpreter too"));
}

TEST_F(Verdicts, ACheckThatDriftsInTheInterpreterTooIsNoVmBug) {
  add_case("drifts", R"(static int f() {
      int calls = Integer.getInteger("calls" + A.class.hashCode(), 0) + 1;
      System.setProperty("calls" + A.class.hashCode(), "" + calls);
      return calls < 50 ? 1 : 2; })",
           kOneCheck);
  const GateOutput gate = run({"--tier", "optimized", "--trigger", "around"});
  EXPECT_EQ(gate.verdicts("drifts"), "error") << gate.text;
}

TEST_F(Verdicts, ClassFilesAndJarsAreCasesToo) {
  const fs::path source = sandbox.write(
      "Hello.java",
      "public class Hello { public static void main(String[] a) { System.out.println(1); } }");
  const fs::path bin = default_jdk() / "bin";
  ASSERT_TRUE(run_command({{bin / "javac", "-d", sandbox / "classes", source}}).status.ok());
  ASSERT_TRUE(run_command({{bin / "jar", "cfe", sandbox / "app.jar", "Hello", "-C",
                            sandbox / "classes", "."}})
                  .status.ok());
  const GateOutput gate =
      run({sandbox / "classes/Hello.class", sandbox / "app.jar", "--tier", "baseline"});
  EXPECT_EQ(gate.verdicts("Hello") + gate.verdicts("app"), "passpass") << gate.text;
}

TEST_F(Verdicts, AMatrixSaysWhichAxisAFailureDependsOn) {
  add_case("flag", R"(static int f() { return Integer.getInteger("x", 1); })", kOneCheck);
  const GateOutput gate = run({"--tier", "interpreter", "--option-set", "default,serial",
                               "--option-set", "odd=-Dx=2 -Xss2m"});
  EXPECT_THAT(gate.text, HasSubstr("optionSet: red with odd; green with default, serial"));
}

TEST_F(Verdicts, BadCasesAreErrorsThatNameFilePlaceAndCause) {
  add_case("args", kSum, R"("checks": [{"method": "sum", "args": [1, 2]}])");
  add_case("type", kSum, R"("checks": [{"method": "sum", "args": ["1"]}])");
  add_case("method", kSum, R"("checks": [{"method": "summ"}])");
  add_case("option", kSum, kSumCheck + std::string(R"(, "vmOptions": ["-XX:+NoSuchFlag"])"));
  add_case("class", kSum, kSumCheck);
  sandbox.write("cases/class/case.json", R"({"class": "B", "checks": [{"method": "f"}]})");
  add_case("good", kSum, kSumCheck);
  const GateOutput gate = run({"--tier", "interpreter"});
  EXPECT_EQ(gate.status, 2);
  EXPECT_EQ(gate.verdicts("good"), "pass");
  for (const char* message :
       {"args/case.json:1:53: sum(I)I takes 1 argument, not 2",
        "type/case.json:1:54: expected a whole number",
        "method/case.json:1:38: class A has no static method summ",
        "class/case.json:1:11: the case has no class B", "Unrecognized VM option 'NoSuchFlag'"}) {
    EXPECT_THAT(gate.text, HasSubstr(message));
  }
}

TEST_F(Verdicts, BadFlagsAreRefusedBeforeAnyRun) {
  for (const auto& [flag, value] : {std::pair{"--vm", "/no/such/jdk"},
                                    {"--vm", "/"},
                                    {"--vm-option", "-XX:+NoSuchFlag"},
                                    {"--junit", "/no/such/dir/x.xml"},
                                    {"--tier", "c2"},
                                    {"--shard", "2/2"},
                                    {"--seed", "-1"},
                                    {"--timeout", "0"},
                                    {"--jobs", "0"},
                                    {"--option-set", "cms"},
                                    {"--compile-with", "/usr"}}) {
    const GateOutput gate = run({std::string(flag) + '=' + value});
    EXPECT_EQ(gate.status, 2) << flag;
    EXPECT_THAT(gate.text, HasSubstr(value));
    EXPECT_TRUE(gate.report.is_null());
  }
}

TEST_F(Verdicts, ListShowsThePlanAndDoctorWhatAVmCanDo) {
  add_case("sum", kSum, kSumCheck);
  const CommandOutput plan =
      run_deoptcheck({"list", sandbox / "cases", "--tier", "osr"}, environment);
  EXPECT_THAT(plan.text, HasSubstr("sum  sum(10)  osr, inside  hotspot-"));
  EXPECT_EQ(std::ranges::count(plan.text, '\n'), 5);
  const CommandOutput doctor = run_deoptcheck({"doctor", "--vm", default_jdk()}, environment);
  EXPECT_TRUE(doctor.status.ok());
  EXPECT_THAT(doctor.text, HasSubstr("optimized    deoptimizes, with proof"));
}

}  // namespace
}  // namespace deoptcheck::test
