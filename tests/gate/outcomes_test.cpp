// A body that does something else outside the reference interpreter stands in for a broken VM.

#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class Outcomes : public Gate {
 protected:
  static constexpr const char* kBroken = R"(
      static int broken() { return System.getProperty("java.vm.info").contains("interpreted") ? 0 : 1; }
      )";

  void add_check(const std::string& name, const std::string& members,
                 const std::string& rest = "") {
    add_case(name, kBroken + members, R"("checks": [{"method": "f")" + rest + "}]");
  }
  void add_main(const std::string& name, const std::string& members, const std::string& body) {
    sandbox.write("cases/" + name + "/src/Main.java",
                  fmt::format("public class Main {{ {}{}\npublic static void main(String[] args) "
                              "throws Exception {{\n{}\n}}}}\n",
                              kBroken, members, body));
  }

  GateOutput run_once(const char* tier = "optimized") {
    return run({"--tier", tier, "--trigger", "around"});
  }

  static void expect_failure(const GateOutput& gate, const char* name, const char* message) {
    EXPECT_EQ(gate.verdicts(name), "fail") << name << gate.text;
    EXPECT_THAT(gate.results(name).at(0).value("message", ""), HasSubstr(message)) << name;
  }
};

TEST_F(Outcomes, EachChannelOfACheckCounts) {
  add_check("argument", "static void f(int[] a) { a[1] = broken(); }", R"(, "args": [[5, 5]])");
  add_check("static",
            "static java.util.List<Integer> all = new java.util.ArrayList<>(); static int f() { "
            "all.add(broken()); return 1; }",
            R"(, "returns": 1)");
  add_check(
      "field",
      R"(int x; public String toString() { return "a"; } static A f() { A a = new A(); a.x = broken(); return a; })");
  add_check(
      "identity",
      "A next; static A f() { A a = new A(); a.next = broken() == 0 ? a : new A(); return a; }");
  add_check("message", R"(static void f() { throw new IllegalStateException("at " + broken()); })",
            R"(, "throws": "java.lang.IllegalStateException")");
  add_check("stdout",
            "static void f() throws Exception { if (broken() == 1) new "
            "java.io.FileOutputStream(java.io.FileDescriptor.out).write(65); }");
  add_check("stderr",
            "static final java.io.PrintStream log = System.err; static void f() { "
            "log.print(broken()); }");
  add_check("assert", "static void f() { assert broken() == 0; }");
  add_check("exit", "static void f() { if (broken() == 1) System.exit(0); }");
  add_check("warm-up", "static int f(int n) { return n * broken(); }",
            R"(, "args": [0], "warmup": [[1]])");
  const GateOutput gate = run_once();
  expect_failure(gate, "argument", "wrong argument 1");
  expect_failure(gate, "static", "wrong static field A.all");
  expect_failure(gate, "field", "wrong fields of the result");
  expect_failure(gate, "identity", "wrong result");
  EXPECT_EQ(gate.results("identity").at(0)["expected"], "A{next=@1}");
  expect_failure(gate, "message", "wrong exception message");
  expect_failure(gate, "stdout", "wrong output");
  expect_failure(gate, "stderr", "wrong stderr");
  expect_failure(gate, "assert", "AssertionError");
  EXPECT_EQ(gate.verdicts("exit"), "crash");
  expect_failure(gate, "warm-up", "with the arguments of warm-up 1");
}

TEST_F(Outcomes, EachChannelOfAProgramCountsHoweverItIsRun) {
  add_main("thread", "", "new Thread(() -> { if (broken() == 1) throw new Error(); }).start();");
  add_main("hook", "",
           "Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(broken())));");
  add_main("halt", "", "Runtime.getRuntime().halt(broken());");
  add_main("static", "static long sum;", "sum += broken();");
  add_main("writer", "static java.io.PrintWriter out = new java.io.PrintWriter(System.out);",
           "out.println(broken()); out.close();");
  add_main("initializer", "static { if (broken() == 1) throw new IllegalStateException(); }", "");
  const GateOutput gate = run({"--tier", "tiered,baseline", "--trigger", "trap,around"});
  expect_failure(gate, "thread", "wrong uncaught exceptions");
  expect_failure(gate, "hook", "wrong output");
  expect_failure(gate, "halt", "exit status 1");
  expect_failure(gate, "static", "wrong static field Main.sum");
  expect_failure(gate, "writer", "wrong output");
  EXPECT_EQ(gate.results("writer").at(1)["onePass"], true);
  expect_failure(gate, "initializer", "ExceptionInInitializerError");
}

TEST_F(Outcomes, WhatSoundRunsDoNotAgreeOnIsNamedAndTheRestIsJudged) {
  const std::string timed = R"(long start = System.currentTimeMillis(); Thread.sleep(broken() * 5);
      System.out.println("sum " + SUM + " in " + (System.currentTimeMillis() - start) + " ms");)";
  add_main("timed", "static int SUM = 55;", timed);
  add_main("timed-and-wrong", "static int SUM = 55 + broken();", timed);
  add_main("hash", "", R"(System.out.println("sum 55\n" + new Object());)");
  add_check("big",
            "static A[] all = new A[100001]; int n; static { for (int i = 0; i < all.length; i++) "
            "all[i] = new A(); } static int f() { return ++all[0].n; }",
            R"(, "returns": 1)");
  const GateOutput gate = run_once("interpreter");
  EXPECT_EQ(gate.verdicts("timed") + gate.verdicts("hash") + gate.verdicts("big"), "passpasspass")
      << gate.text;
  EXPECT_THAT(gate.results("timed").at(0)["leftOut"].dump(), HasSubstr("stdout line 1: sum 55 in"));
  EXPECT_THAT(gate.text, HasSubstr("stdout line 2: java.lang.Object@"));
  expect_failure(gate, "timed-and-wrong", "wrong output at line 1");
}

TEST_F(Outcomes, WhatJavaLeavesOpenIsNoFaultOfTheVm) {
  add_check(
      "salt",
      R"(static String f() { return java.util.Set.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11).toString(); })");
  add_main(
      "depth", "static int depth; static void dive() { depth++; dive(); }",
      R"(try { dive(); } catch (StackOverflowError full) { System.out.println("full at " + depth); })");
  add_main(
      "death", "",
      R"(Object o = new Object(); java.lang.ref.Reference<?> weak = new java.lang.ref.WeakReference<>(o);
      if (broken() == 1) o = null; System.gc(); System.out.println(weak.get() != null);)");
  add_main(
      "unmet", "",
      R"(try { System.out.println(new java.lang.ref.WeakReference<>(args).get().length + broken()); System.gc(); }
      catch (OutOfMemoryError never) {})");
  const GateOutput gate = run({"--tier", "tiered,baseline", "--trigger", "trap,around"});
  EXPECT_THAT(gate.verdicts("salt"), testing::AnyOf("pass", "error")) << gate.text;
  EXPECT_EQ(gate.verdicts("depth"), "pass") << gate.text;
  EXPECT_EQ(gate.results("death").at(0)["reason"], "object-death") << gate.text;
  expect_failure(gate, "unmet", "wrong output");
}

TEST_F(Outcomes, AProgramThatRunsOnlyOnceIsProvenInOnePass) {
  add_main(
      "once",
      R"(static int twice(int n) { int[] cell = {n}; deoptcheck.Deopt.here(); return cell[0] * 2; })",
      R"(java.net.URL.setURLStreamHandlerFactory(protocol -> null); long sum = 0;
      for (int i = 0; i < 50000; i++) sum += twice(i); System.out.println(sum);)");
  for (const fs::path& jdk : all_jdks()) {
    const GateOutput gate =
        run({"--vm", jdk, "--tier", "baseline,optimized", "--trigger", "around,inside,sweep"});
    EXPECT_EQ(gate.verdicts("once"), "pass") << gate.text;
    for (const nlohmann::json& result : gate.results("once")) {
      EXPECT_EQ(result["onePass"], true);
      for (const nlohmann::json& method : result.value("coverage", nlohmann::json::array())) {
        if (method["method"] != "Main.twice(I)I") continue;
        EXPECT_GE(2 * method["proven"].get<int>(), method["sites"]) << method;
      }
    }
  }
}

TEST_F(Outcomes, AProgramMayWaitForItsMainThreadOrExitFromAnother) {
  add_main("joins", "", R"(Thread main = Thread.currentThread();
      new Thread(() -> { try { main.join(); } catch (InterruptedException e) {} System.out.println(broken()); }).start();)");
  add_main("exits", "", "new Thread(() -> System.exit(0)).start(); Thread.sleep(600000);");
  const GateOutput gate = run_once("baseline");
  expect_failure(gate, "joins", "wrong output");
  EXPECT_EQ(gate.verdicts("exits"), "pass") << gate.text;
}

TEST_F(Outcomes, AsItIsMeansNoAgentAndTheJdksOwnLoader) {
  add_program(
      "plain",
      R"(System.out.println(Main.class.getClassLoader() == ClassLoader.getSystemClassLoader());
      System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("agentpath"));)");
  sandbox.write("cases/plain/expected-stdout.txt", "true\nfalse\n");
  sandbox.write("cases/module/case.json", R"({"main": "app.Main"})");
  sandbox.write("cases/module/src/module-info.java", "module m {}");
  sandbox.write("cases/module/src/app/Main.java",
                R"(package app; public class Main { public static void main(String[] a) {
      deoptcheck.Deopt.here(); System.out.println(Main.class.getModule().getName()); } })");
  sandbox.write("cases/module/expected-stdout.txt", "m\n");
  add_program(
      "tracing",
      R"(dalvik.system.VMDebug.startMethodTracing("/dev/null", 0, 0, false, 1); System.exit(0);)");
  const GateOutput gate = run({"--tier", "tiered", "--trigger", "trap"});
  EXPECT_EQ(gate.verdicts("plain") + gate.verdicts("module"), "passpass") << gate.text;
  expect_failure(gate, "tracing", "Still tracing.");
  EXPECT_EQ(
      run({"--filter", "module", "--tier", "optimized", "--trigger", "sweep"}).verdicts("module"),
      "pass");
}

TEST_F(Outcomes, AJitThatIsOffIsAnErrorUnlessThatWasAskedFor) {
  add_case("sum", kSum, kSumCheck);
  EXPECT_EQ(run({"--trigger", "around", "--vm-option=-Xint"}).status, 0);
  EXPECT_EQ(run({"--tier", "optimized", "--trigger", "around",
                 "--vm-option=-XX:CompileCommand=compileonly,A::*"})
                .status,
            0);
  environment.emplace_back("JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1");
  const GateOutput gate = run({"--trigger", "around"});
  EXPECT_EQ(gate.status, 2);
  EXPECT_EQ(gate.results("sum").back()["reason"], "jit-off");
}

TEST_F(Outcomes, ASlowInterpreterIsNoHangAndASecondCallMayCrash) {
  add_main("slow", "", "Thread.sleep(60000 * (1 - broken()));");
  add_main("crashes", "", R"(if (System.setProperty("seen", "1") == null) return;
      java.lang.reflect.Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true); Object unsafe = field.get(null);
      unsafe.getClass().getMethod("putAddress", long.class, long.class).invoke(unsafe, 8L, 0L);)");
  const GateOutput gate = run({"--tier", "baseline", "--trigger", "around", "--timeout", "3"});
  EXPECT_EQ(gate.results("slow").at(0)["reason"], "too-slow") << gate.text;
  EXPECT_EQ(gate.verdicts("crashes"), "crash");
}

TEST_F(Outcomes, CoverageCountsTheSitesThatGotNoHook) {
  std::string body;
  for (int i = 0; i < 2000; ++i) body += fmt::format("x = x * 31 + {};", i);
  add_check("big", "static int f(int x) { " + body + " return x; }", R"(, "args": [1])");
  const nlohmann::json method = run({"--tier", "baseline", "--trigger", "sweep", "--budget", "1"})
                                    .results("big")
                                    .at(0)["coverage"][0];
  EXPECT_EQ(method["sites"], 12002);
  EXPECT_EQ(method["reached"].get<int>() + method["unhooked"].get<int>(), 12002);
}

}  // namespace
}  // namespace deoptcheck::test
