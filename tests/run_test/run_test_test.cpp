#include <regex>

#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

using Flags = std::vector<std::string>;

fs::path fixture(const char* name) { return source_dir() / "tests/run_test/fixtures" / name; }

class RunTest : public Gate {
 protected:
  // `members` are those of Main, beside main.
  fs::path add_test(const std::string& name, const std::string& body, const std::string& out,
                    const std::string& members = "") {
    const fs::path test = fs::path("cases") / name;
    sandbox.write(test / "src/Main.java",
                  "public class Main {" + members +
                      " public static void main(String[] args) throws Exception {" + body + "}}");
    sandbox.write(test / "info.txt", "About " + name + "\n");
    sandbox.write(test / "expected-stdout.txt", out);
    sandbox.write(test / "expected-stderr.txt", "");
    return sandbox / test;
  }

  CommandOutput run_test(Flags flags) const {
    flags.insert(flags.begin(), "run-test");
    return run_deoptcheck(flags, environment);
  }

  static constexpr const char* kHello = R"(System.out.println("hello");)";
};

TEST_F(RunTest, TakesEverySourceFolderAndLeavesNothing) {
  const CommandOutput output = run_test({"--jvm", fixture("every-folder")});
  EXPECT_EQ(output.status.code, 0) << output.text;
  const std::string name = fixture("every-folder");
  EXPECT_EQ(output.text, fmt::format("{0}: building...\n{0}: running...\n{0}: succeeded!\n", name));
  EXPECT_TRUE(fs::is_empty(sandbox / "tmp"));
}

TEST_F(RunTest, EachKindOfFailureFailsAndTheRestGoOn) {
  const Flags tests = {add_test("001-good", kHello, "hello\r\n"),
                       add_test("002-stdout", kHello, "hello \n"),
                       add_test("003-stderr", R"(System.err.println("\033[2J");)", ""),
                       add_test("004-status", "System.exit(3);", ""),
                       add_test("005-build", "nonsense", ""),
                       add_test("006-flood", "while (true) System.out.write(new byte[65536]);", ""),
                       add_test("007-no-file", kHello, "hello\n")};
  fs::remove(sandbox / "cases/007-no-file/expected-stderr.txt");
  Flags flags = {"--jvm", "--always-clean"};
  flags.insert(flags.end(), tests.begin(), tests.end());
  const CommandOutput output = run_test(flags);
  EXPECT_EQ(output.status.code, 1);
  for (const char* part :
       {"001-good: succeeded!", "# About 002-stdout", "-hello \n+hello\n",
        "only in trailing blanks", "003-stderr: FAILED!", "run exit status: 3",
        "Main.java:1:", "printed more than 64 MiB", "missing file", "1 succeeded, 6 failed"}) {
    EXPECT_THAT(output.text, HasSubstr(part));
  }
  EXPECT_THAT(output.text, Not(HasSubstr("\033")));
  EXPECT_TRUE(fs::is_empty(sandbox / "tmp"));
}

TEST_F(RunTest, AHangFailsAndKeepsItsFiles) {
  const fs::path test = add_test("hang", "Thread.sleep(600_000);", "");
  const Flags flags = {"--jvm", "--timeout", "0.5", "--output-path", sandbox / "work", test};
  const CommandOutput output = run_test(flags);
  EXPECT_EQ(output.status.code, 1);
  EXPECT_THAT(output.text, HasSubstr("run timed out"));
  EXPECT_THAT(output.text, HasSubstr("hang files left in " + (sandbox / "work").string()));
  EXPECT_TRUE(fs::exists(sandbox / "work/hang.jar"));

  fs::remove(sandbox / "work/.run-test");
  EXPECT_THAT(run_test(flags).text, HasSubstr("holds files that are not run-test's"));
  EXPECT_TRUE(fs::exists(sandbox / "work/hang.jar"));
}

TEST_F(RunTest, BadUsageHasStatusOne) {
  const fs::path test = add_test("802-good", kHello, "hello\n");
  for (const auto& [flags, message] :
       {std::pair<Flags, const char*>{{"--jvm", "--stream", test}, "Cannot use --stream without"},
        {{"--jvm", "--nonsense", test}, "--nonsense"},
        {{"--jvm", sandbox / "cases/803"}, "no such test directory"},
        {{"--host", "--vm", default_jdk(), test}, "is a JDK, which takes --jvm"}}) {
    const CommandOutput output = run_test(flags);
    EXPECT_EQ(output.status.code, 1) << message;
    EXPECT_THAT(output.text, HasSubstr(message));
  }
  EXPECT_EQ(
      run_test({"--jvm", "--quiet", "--64", "-Xcompiler-option", "-j1", sandbox / "cases/802"})
          .text,
      "");
}

TEST_F(RunTest, UpdateWritesEitherGenerationButNotAfterAFailure) {
  const std::string both = R"(System.out.println("out"); System.err.println("err");)";
  const fs::path recent = add_test("recent", both, "stale\n");
  const fs::path old = add_test("old", both, "");
  fs::remove(old / "expected-stderr.txt");
  fs::rename(old / "expected-stdout.txt", old / "expected.txt");
  const fs::path broken = add_test("broken", "throw new Error();", "kept\n");
  EXPECT_EQ(run_test({"--jvm", "--update", "--always-clean", recent, old, broken}).status.code, 1);
  EXPECT_EQ(sandbox.read("cases/recent/expected-stdout.txt"), "out\n");
  EXPECT_EQ(sandbox.read("cases/recent/expected-stderr.txt"), "err\n");
  EXPECT_EQ(sandbox.read("cases/old/expected.txt"), "out\nerr\n");
  EXPECT_EQ(sandbox.read("cases/broken/expected-stdout.txt"), "kept\n");
  EXPECT_EQ(run_test({"--jvm", recent, old}).status.code, 0);
}

TEST_F(RunTest, FlagsAndScriptsReachTheVm) {
  const fs::path test = add_test("it's $A `b`", R"java(
      System.out.println(String.join(" ", args) + " " + System.getProperty("a") + System.getProperty("b"));
      System.out.println(System.getProperty("java.vm.info").startsWith("interpreted"));
      System.out.println(System.nanoTime());)java",
                                 "before\narttest more 1 $x2\ntrue\n");
  write_file(test / "run", "echo before\nexec ${RUN} \"$@\" --runtime-option -Db=2 --args more\n");
  write_file(test / "check", "head -3 \"$2\" | cmp - \"$1\"\n");
  const Flags flags = {"--jvm",
                       "-O",
                       "--trace",
                       "--never-clean",
                       "--output-path",
                       sandbox / "work",
                       "--runtime-option",
                       "-Da=1 $x",
                       test};
  EXPECT_EQ(run_test(flags).status.code, 1);
  Flags interpreted = flags;
  interpreted.emplace_back("--interpreter");
  const CommandOutput output = run_test(interpreted);
  EXPECT_EQ(output.status.code, 0) << output.text;
  EXPECT_THAT(run_deoptcheck({"trace", "show", sandbox / "work/trace.bin"}).text,
              HasSubstr("calls"));
}

TEST_F(RunTest, WhatCannotRunIsSkippedWithItsReasonByBothCommands) {
  add_test("build", kHello, "");
  sandbox.write("cases/build/build", "./generate\n./default-build \"$@\"\n");
  add_test("jvmti", kHello, "");
  sandbox.write("cases/jvmti/run", "./default-run \"$@\" --jvmti\n");
  add_test("libcore", "dalvik.system.VMRuntime.getRuntime();", "");
  add_test("listed", kHello, "");
  sandbox.write(
      "cases/knownfailures.json",
      R"([{"tests": "listed", "variant": "jit | jvm", "description": ["Too", "slow."]}])");
  add_test("native", "System.loadLibrary(args[0]); own();", "", "static native void own();");
  add_test("smali", R"(Class.forName("Body");)", "", "static class BodyHelper {}");
  sandbox.write("cases/smali/smali/b.smali", ".class public LBody;\n");

  Flags flags = {"--jvm"};
  const GateOutput gate = run();
  for (const char* name : {"build", "jvmti", "libcore", "listed", "native", "smali"}) {
    flags.push_back(sandbox / "cases" / name);
    EXPECT_EQ(gate.verdicts(name), "skipped") << name << gate.text;
  }
  const CommandOutput output = run_test(flags);
  EXPECT_EQ(output.status.code, 0);
  for (const char* part : {"build script", "--jvmti", "Android's library", "lists it: Too slow.",
                           "Main.own", "smali class Body", "0 succeeded, 0 failed, 6 skipped"}) {
    EXPECT_THAT(output.text, HasSubstr(part));
  }
  EXPECT_EQ(
      run_test({"--jvm", "--no-skips", "--always-clean", sandbox / "cases/listed"}).status.code, 1);
}

TEST_F(RunTest, NativesCompileAndDeoptimizeOnEveryJdk) {
  for (const fs::path& jdk : all_jdks()) {
    const CommandOutput output = run_test({"--jvm", "--vm", jdk, fixture("natives")});
    EXPECT_EQ(output.status.code, 0) << output.text;
    const bool is_jdk8 = fs::exists(jdk / "jre");
    EXPECT_THAT(output.text, HasSubstr(is_jdk8 ? "skipped: before JDK 9" : "succeeded!"));
  }
  EXPECT_THAT(run_test({"--jvm", "--interpreter", "--always-clean", fixture("natives")}).text,
              HasSubstr("+no JIT\n+no JIT\n"));
}

TEST_F(RunTest, AFalseAssertionAboutAFrameEndsTheTest) {
  const fs::path test = add_test(
      "managed", "System.loadLibrary(args[0]); try { assertIsManaged(); } catch (Throwable t) {}",
      "JNI_OnLoad called\n", "static native void assertIsManaged();");
  const CommandOutput output = run_test({"--jvm", "--always-clean", test});
  EXPECT_EQ(output.status.code, 1);
  EXPECT_THAT(output.text, HasSubstr("the frame is interpreted"));
}

TEST_F(RunTest, TheLibraryHasEveryNativeThatTheGateHas) {
  const std::string java =
      read_file(source_dir() / "java/runtime/deoptcheck/driver/ArtTestNatives.java", kMiB);
  const std::string symbols = run_command({{"nm", "-D", layout().library("libarttestd.so")}}).text;
  const auto names_in = [](const std::string& text, const char* pattern) {
    std::set<std::string> names;
    const std::regex expression(pattern);
    for (std::sregex_iterator at(text.begin(), text.end(), expression);
         at != std::sregex_iterator(); ++at) {
      names.insert((*at)[1]);
    }
    return names;
  };
  const std::set<std::string> natives = names_in(symbols, R"( Java_Main_(\w+))");
  EXPECT_THAT(natives, ::testing::Contains("deoptimizeAll"));
  EXPECT_EQ(natives, names_in(java, R"(public static \w+ (\w+)\()"));
}

TEST_F(RunTest, TheGateTakesTheSameDirectories) {
  add_test("wrong", kHello, "goodbye\n");
  const GateOutput output = run({fixture("natives"), fixture("every-folder"), "--tier", "optimized",
                                 "--trigger", "around,inside"});
  EXPECT_EQ(output.verdicts("wrong"), "fail");
  EXPECT_EQ(output.verdicts("every-folder"), "pass") << output.text;
  EXPECT_EQ(output.verdicts("natives"), "pass") << output.text;
  EXPECT_EQ(output.results("natives").at(1)["trigger"], "inside");
  EXPECT_FALSE(output.results("natives").at(1)["deopts"].empty());
}

TEST_F(RunTest, TheGateBlamesNoVmForWhatItsOwnThreadAndEventsDo) {
  add_test("joins-main",
           "Thread main = Thread.currentThread(); new Thread(() -> { try { main.join(); } catch "
           "(InterruptedException e) {} }).start();",
           "");
  add_test(
      "collects",
      "java.lang.ref.WeakReference<?> weak = make(); System.gc(); System.out.println(weak.get());",
      "null\n",
      "static Object inner() { return new int[1]; } static java.lang.ref.WeakReference<?> make() { "
      "return new java.lang.ref.WeakReference<>(inner()); }");
  add_test("leaks",
           "Thread t = new Thread(java.util.concurrent.locks.LockSupport::park); "
           "t.setDaemon(true); t.start();",
           "");
  const GateOutput output = run({"--tier", "interpreter"});
  EXPECT_EQ(output.verdicts("leaks"), "skipped");
  EXPECT_EQ(output.verdicts("joins-main"), "skipped") << output.text;
  EXPECT_EQ(output.verdicts("collects"), "pass") << output.text;
}

TEST_F(RunTest, AProgramThatCountsOnAFullHeapIsNotTheVmsFault) {
  add_test("fills", R"(byte[] dead = new byte[150 << 20];
      try { kept = new byte[150 << 20]; } catch (OutOfMemoryError e) { System.out.println("full"); }
      kept = null;)",
           "full\n", "static volatile Object kept;");
  const GateOutput output = run({"--tier", "optimized", "--trigger", "around"});
  EXPECT_EQ(output.verdicts("fills"), "error") << output.text;
  EXPECT_THAT(output.text, HasSubstr("catches OutOfMemoryError"));
}

TEST_F(RunTest, RunsOnARealArtInEachMode) {
  const std::string art = fixture_home("build-art");
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  const fs::path like_802 = source_dir() / "tests/art/cases/like-802";
  const CommandOutput jit = run_test(
      {"--host", "--vm", art, "--jit", fixture("natives"), fixture("every-folder"), like_802});
  EXPECT_THAT(jit.text, HasSubstr("3 succeeded, 0 failed")) << jit.text;

  const CommandOutput aot = run_test({"--host", "--vm", art, "--trace", "--never-clean",
                                      "--output-path", sandbox / "work", fixture("every-folder")});
  EXPECT_EQ(aot.status.code, 0) << aot.text;
  EXPECT_TRUE(fs::exists(sandbox / "work/oat/x86_64/every-folder.odex"));
  EXPECT_GT(fs::file_size(sandbox / "work/trace.bin"), 0);
  EXPECT_THAT(
      run_test({"--host", "--vm", art, "--interpreter", "--always-clean", fixture("natives")}).text,
      HasSubstr("+no JIT\n"));
}

}  // namespace
}  // namespace deoptcheck::test
