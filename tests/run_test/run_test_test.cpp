#include <fcntl.h>
#include <sys/stat.h>

#include <csignal>
#include <regex>

#include "support/inflow.h"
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

TEST_F(RunTest, ACommandThatCannotStartLeavesNoEarlierGreenReport) {
  const fs::path test = add_test("good", kHello, "hello\n");
  const fs::path report = sandbox / "report.json";
  ASSERT_EQ(run_test({"--jvm", test, "--json", report}).status.code, 0);
  const std::string green = sandbox.read("report.json");
  for (const Flags& slip : {Flags{"--nonsense"}, {"--vm", ""}, {"--vm", sandbox / "absent"}}) {
    sandbox.write("report.json", green);
    Flags flags = {"--jvm", test, "--json", report};
    flags.insert(flags.end(), slip.begin(), slip.end());
    EXPECT_EQ(run_test(flags).status.code, 1) << slip.back();
    EXPECT_EQ(run_deoptcheck({"report", report}).status.code, 2) << slip.back();
  }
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
  EXPECT_EQ(output.status.code, 1);
  for (const char* part :
       {"no test was run", "build script", "--jvmti", "Android's library", "lists it: Too slow.",
        "Main.own", "smali class Body", "0 succeeded, 0 failed, 6 skipped"}) {
    EXPECT_THAT(output.text, HasSubstr(part));
  }
  EXPECT_EQ(
      run_test({"--jvm", "--no-skips", "--always-clean", sandbox / "cases/listed"}).status.code, 1);
}

TEST_F(RunTest, NoStepOfAScriptHidesAnother) {
  const std::string body =
      R"(System.out.println(args[1]); System.exit(Integer.parseInt(args[2]));)";
  const std::map<std::string, std::pair<const char*, const char*>> scripts = {
      {"sound-then-skip", {"$RUN --args a --args 0\n$RUN --jvmti\necho later", "skipped"}},
      {"status-then-skip", {"$RUN --args a --args 3 || true\n$RUN --jvmti", "fail"}},
      {"output-then-skip", {"$RUN --args x --args 0\n$RUN --jvmti", "fail"}},
      {"status-then-pass", {"$RUN --args a --args 3\n$RUN --args b --args 0", "fail"}},
      {"abort-then-pass", {"$RUN --args a --args 134 || true\n$RUN --args b --args 0", "crash"}},
      {"status-expected", {"$RUN --args a --args 3\n[ $? = 3 ] && echo b", "pass"}},
      {"no-vm", {"echo a; echo b", "skipped"}}};
  Flags flags = {"--jvm", "--always-clean", "--json", sandbox / "report.json"};
  for (const auto& [name, script] : scripts) {
    flags.push_back(add_test(name, body, "a\nb\n"));
    sandbox.write("cases/" + name + "/run", script.first);
  }
  const CommandOutput output = run_test(flags);
  const GateOutput gate{output.status.code, output.text, saved_report()};
  EXPECT_EQ(gate.status, 1);
  for (const auto& [name, script] : scripts) {
    EXPECT_EQ(gate.verdicts(name), script.second) << name << '\n' << gate.text;
  }
}

TEST_F(RunTest, ATestThatDoesNotCompileFailsWhateverItsCheckSays) {
  const fs::path test = add_test("broken", "nonsense", "");
  sandbox.write("cases/broken/check", "true\n");
  const CommandOutput output = run_test({"--jvm", "--always-clean", test});
  EXPECT_EQ(output.status.code, 1);
  EXPECT_THAT(output.text, HasSubstr("the build failed"));
}

TEST_F(RunTest, ShardsMergeAndCompareAndKnownFailuresAreTolerated) {
  const Flags tests = {add_test("001-good", kHello, "hello\n"),
                       add_test("002-bad", kHello, "bye\n"), add_test("003-listed", "", "x")};
  const auto run_all = [&](Flags flags) {
    flags.insert(flags.end(), {"--jvm", "--always-clean"});
    flags.insert(flags.end(), tests.begin(), tests.end());
    return run_test(flags);
  };
  const fs::path skips = sandbox.write("skips.json", R"([{"tests": "003-listed"}])");
  const auto run_shard = [&](const char* shard, const char* file, const char* tier) {
    return run_all({"--known-failures", skips, "--shard", shard, "--json", sandbox / file, tier});
  };
  EXPECT_THAT(run_shard("0/2", "0.json", "--jit").text,
              HasSubstr("shard 0/2: 1 succeeded, 0 failed, 1 skipped"));
  EXPECT_EQ(run_shard("1/2", "1.json", "--jit").status.code, 1);
  run_shard("1/2", "other.json", "--interpreter");
  EXPECT_EQ(run_deoptcheck({"merge", sandbox / "0.json", sandbox / "other.json"}).status.code, 2);
  const CommandOutput merged = run_deoptcheck(
      {"merge", sandbox / "0.json", sandbox / "1.json", "--json", sandbox / "red.json"});
  EXPECT_EQ(merged.status.code, 1);
  EXPECT_THAT(merged.text, HasSubstr("run-test --vm "));

  const fs::path known = sandbox.write(
      "known.json", R"({"knownFailures": [{"case": "002-*", "vm": "hotspot", "reason": "b/1"}]})");
  const CommandOutput tolerant =
      run_all({"--known-failures", skips, "--known-failures", known, "--junit", sandbox / "r.xml"});
  EXPECT_EQ(tolerant.status.code, 0) << tolerant.text;
  EXPECT_THAT(tolerant.text, HasSubstr("1 failed (1 known)"));
  EXPECT_THAT(sandbox.read("r.xml"), HasSubstr("002-bad"));

  sandbox.write("cases/002-bad/expected-stdout.txt", "hello\n");
  EXPECT_EQ(run_shard("0/1", "green.json", "--jit").status.code, 0);
  const CommandOutput worse =
      run_deoptcheck({"compare", sandbox / "green.json", sandbox / "red.json"});
  EXPECT_EQ(worse.status.code, 1);
  EXPECT_THAT(worse.text, HasSubstr("002-bad"));
}

TEST_F(RunTest, AFileThatCannotBeReadHasStatusTwo) {
  const fs::path latin = add_test("latin", kHello, "hello\ncaf\xE9\n");
  const fs::path source = add_test("source", "/* caf\xE9 */", "");
  const fs::path pipe = add_test("pipe", kHello, "hello\n");
  ::mkfifo((pipe / "run").c_str(), 0700);
  const fs::path checked = add_test("checked", kHello, "caf\xE9\n");
  write_file(checked / "check", "cmp $1 $2\n");
  const fs::path script = add_test("script", kHello, "hello\n");
  write_file(script / "run", "${RUN}\necho caf\xE9\n");
  const fs::path wide = add_test("wide", kHello, std::string("h\0i\0\n\0", 6));
  const fs::path list = sandbox.write("known.json", "{\n\"caf\xE9\"}");
  for (const auto& [test, message] : {std::pair{latin, "expected-stdout.txt:2: "},
                                      {checked, "expected-stdout.txt:1: "},
                                      {script, "run:2: "},
                                      {wide, "as in UTF-16"},
                                      {"--known-failures=" + list.string(), "known.json:2: "},
                                      {source, "Main.java:1: "},
                                      {pipe, "run: cannot read"}}) {
    const CommandOutput output = run_test({"--jvm", "--always-clean", test});
    EXPECT_EQ(output.status.code, 2) << output.text;
    EXPECT_THAT(output.text, HasSubstr(message));
  }
}

TEST_F(RunTest, UpdateWritesNothingThatCannotBeReadBack) {
  const fs::path test =
      add_test("bytes", R"(System.out.println("new"); System.err.write(0xE9); System.err.flush();)",
               "old\n");
  EXPECT_EQ(run_test({"--jvm", "--update", "--always-clean", test}).status.code, 2);
  EXPECT_EQ(sandbox.read("cases/bytes/expected-stdout.txt"), "old\n");
}

TEST_F(RunTest, TheWorkDirectoryNeverReplacesATest) {
  const fs::path first = add_test("first", kHello, "hello\n");
  const fs::path second = add_test("second", kHello, "hello\n");
  for (const char* mark : {"cases/.run-test", "cases/first/.run-test"}) sandbox.write(mark, "");
  for (const Flags& flags : {Flags{"--jvm", first, "--output-path", first},
                             {"--jvm", first, "--output-path", sandbox / "cases"},
                             {"--jvm", first, second, "--output-path", sandbox / "cases"}}) {
    const CommandOutput output = run_test(flags);
    EXPECT_EQ(output.status.code, 1);
    EXPECT_THAT(output.text, HasSubstr("would be lost"));
  }
  EXPECT_TRUE(fs::exists(first / "src/Main.java"));
}

TEST_F(RunTest, TheWorkDirectoryLosesNothingThatTheUserPutThere) {
  const fs::path test = add_test("kept", kHello, "hello\n");
  fs::create_directory(sandbox / "work");
  fs::create_directory_symlink("work", sandbox / "link");
  const auto run_there = [&](const char* flag) {
    return run_test({"--jvm", test, "--output-path", sandbox / "link", flag});
  };
  for (const std::string name : {"notes.txt", "src/Main.java"}) {
    ASSERT_EQ(run_there("--never-clean").status.code, 0);
    sandbox.write("work/" + name, "mine");
    const CommandOutput output = run_there("--always-clean");
    EXPECT_EQ(output.status.code, 1);
    EXPECT_THAT(output.text, HasSubstr(name + " is new or changed"));
    EXPECT_EQ(sandbox.read("work/" + name), "mine");
    fs::remove(sandbox / "work" / name);
  }
  EXPECT_EQ(run_there("--always-clean").status.code, 0);
  EXPECT_TRUE(fs::is_symlink(sandbox / "link"));
  EXPECT_TRUE(fs::is_empty(sandbox / "work"));
}

TEST_F(RunTest, ScriptsMayBeSavedOnWindows) {
  const fs::path test = add_test("windows", kHello, "hello\n");
  write_file(test / "run", "\xEF\xBB\xBF#!/bin/bash\r\n\r\n${RUN} \"$@\"\r\n");
  write_file(test / "check", "cmp $1 $2 &&\r\ncmp $3 $4\r\n");
  const CommandOutput output = run_test({"--jvm", "--always-clean", test});
  EXPECT_EQ(output.status.code, 0) << output.text;
}

TEST_F(RunTest, ANameThatTheGivenLibraryLacksFailsTheBuild) {
  const fs::path test = add_test("typo", "dalvik.system.VMDebugg.f();", "");
  const CommandOutput output =
      run_test({"--jvm", "--always-clean", "--libcore", layout().runtime_jar(), test});
  EXPECT_EQ(output.status.code, 1);
  EXPECT_THAT(output.text, HasSubstr("the build failed"));
}

TEST_F(RunTest, NoSignalLeavesAVmOrATempDirectory) {
  const fs::path line = sandbox / "line";
  ::mkfifo(line.c_str(), 0600);
  const fs::path test = add_test("sleeps",
                                 fmt::format(R"(new java.io.FileOutputStream("{}").write(1);
      Thread.sleep(600_000);)",
                                             line.string()),
                                 "");
  sandbox.write("cases/sleeps/run", "${RUN} \"$@\"\necho done\n");
  for (const auto& [signal, flag] :
       {std::pair{SIGKILL, "--quiet"}, {SIGTERM, "--quiet"}, {SIGKILL, "--dev"}}) {
    Inflow vm{Fd(::open(line.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC))};
    ChildProcess runner(
        {.argv = {program(), "run-test", "--jvm", flag, test}, .set_environment = environment});
    ASSERT_EQ(read_until({&vm}, {.is_done = [&] { return !vm.text.empty(); },
                                 .writer_has_ended = [&] { return runner.has_ended(); }}),
              ReadEnd::kDone);
    runner.send_signal(signal);
    EXPECT_FALSE(runner.wait().ok());
    const auto is_clean = [&] { return !vm.fd && fs::is_empty(sandbox / "tmp"); };
    EXPECT_EQ(read_until({&vm}, {.is_done = is_clean,
                                 .writer_has_ended = [] { return false; },
                                 .silence = std::chrono::seconds(60)}),
              ReadEnd::kDone)
        << signal << flag;
  }
}

TEST_F(RunTest, NativesCompileAndDeoptimizeOnEveryJdk) {
  for (const fs::path& jdk : all_jdks()) {
    const CommandOutput output = run_test({"--jvm", "--vm", jdk, fixture("natives")});
    const bool is_jdk8 = fs::exists(jdk / "jre");
    EXPECT_EQ(output.status.code, is_jdk8 ? 1 : 0) << output.text;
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
  add_test("asserts", "assert false;", "");
  const GateOutput output = run({"--tier", "interpreter"});
  EXPECT_EQ(output.verdicts("asserts"), "pass");
  EXPECT_EQ(output.verdicts("leaks"), "pass");
  EXPECT_EQ(output.verdicts("joins-main"), "pass") << output.text;
  EXPECT_EQ(output.verdicts("collects"), "pass") << output.text;
}

TEST_F(RunTest, AProgramThatCountsOnAFullHeapIsNotTheVmsFault) {
  add_test("fills", R"(byte[] dead = new byte[150 << 20];
      try { kept = new byte[150 << 20]; } catch (OutOfMemoryError e) { System.out.println("full"); }
      kept = null;)",
           "full\n", "static volatile Object kept;");
  const GateOutput output = run({"--tier", "optimized", "--trigger", "around"});
  EXPECT_EQ(output.verdicts("fills"), "error") << output.text;
  EXPECT_EQ(output.results("fills").at(0)["reason"], "heap-full");
}

TEST_F(RunTest, RunsOnARealArtInEachMode) {
  const std::string art = art_under_test();
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  const fs::path like_802 = source_dir() / "tests/art/cases/like-802";
  const CommandOutput jit = run_test({"--host", "--vm", art, "--jit", "--debuggable",
                                      fixture("natives"), fixture("every-folder"), like_802});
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
