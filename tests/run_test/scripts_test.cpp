// The test directories of Android 14 and later, with their Python and their shell steps.

#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class ScriptedTest : public Gate {
 protected:
  void add_test(const std::string& name, const std::string& body, const std::string& out,
                const std::map<std::string, std::string>& files = {}) {
    add_program(name, body);
    const fs::path test = fs::path("cases") / name;
    sandbox.write(test / "info.txt", "");
    sandbox.write(test / "expected-stdout.txt", out);
    sandbox.write(test / "expected-stderr.txt", "");
    for (const auto& [file, text] : files) sandbox.write(test / file, text);
    tests.push_back(sandbox / test);
  }

  void add_with_run(const std::string& name, const std::string& body, const std::string& out,
                    const std::string& lines) {
    add_test(name, body, out, {{"run.py", "def run(ctx, args):\n  " + lines + '\n'}});
  }

  GateOutput run_tests(std::vector<std::string> flags = {"--jvm"}) const {
    flags.insert(flags.begin(), {"run-test", "--always-clean", "--json", sandbox / "report.json"});
    flags.insert(flags.end(), tests.begin(), tests.end());
    const CommandOutput output = run_deoptcheck(flags, environment);
    return {output.status.code, output.text, saved_report()};
  }

  GateOutput run_gate(std::vector<std::string> flags = {}) const {
    flags.insert(flags.end(), {"--tier", "optimized", "--trigger", "around"});
    return run(flags);
  }

  void add_built_tests() {
    const std::string has_gone =
        R"(try { Class.forName("Gone"); } catch (ClassNotFoundException e) {
        System.out.println("gone"); })";
    add_test("post", has_gone, "gone\n",
             {{"src/Gone.java", "class Gone {}"}, {"javac_post.sh", "rm \"$1\"/Gone.class\r\n"}});
    const std::string generator = R"(#!/bin/sh
        echo "class Made { static String s = \"$TEST_NAME\"; }" >src/Made.java
        echo "$TEST_NAME" >expected-stdout.txt)";
    add_test("generated", "System.out.println(Made.s);", "[DO_NOT_UPDATE]\n",
             {{"generate-sources", generator},
              {"build.py",
               "\xEF\xBB\xBF"
               "def build(ctx):\r\n  ctx.bash('./generate-sources')\r\n"
               "  ctx.default_build(api_level='var-handles')\r\n"}});
    add_test("no-lines",
             "System.out.println(new Error().getStackTrace()[0].getLineNumber() < 0 || "
             "System.getProperty(\"java.vm.name\").equals(\"Dalvik\"));",
             "true\n",
             {{"build.py", "def build(ctx):\n  ctx.default_build(javac_args=['-g:source'])\n"}});
    add_test("aotex", R"(boolean isThere = true;
        try { Extra.class.getName(); } catch (NoClassDefFoundError e) { isThere = false; }
        System.out.println(isThere == System.getProperty("java.vm.name").equals("Dalvik"));)",
             "true\n", {{"src-aotex/Extra.java", "class Extra {}"}});
    add_test("ready", R"(System.out.println(Class.forName("Ready").getName());)", "Ready\n");
    const fs::path source = sandbox.write("Ready.java", "class Ready {}");
    run_command({{default_jdk() / "bin/javac", "-source", "8", "-target", "8", "-d",
                  sandbox / "cases/ready/classes", source}});
  }

  void expect_all(const GateOutput& output, const char* verdict) const {
    for (const fs::path& test : tests) {
      EXPECT_EQ(output.verdicts(test.filename().string()), verdict) << test << output.text;
    }
  }

  std::vector<fs::path> tests;
  static constexpr const char* kPrintArguments = R"(System.out.println(String.join("|", args));)";
};

TEST_F(ScriptedTest, BothCommandsBuildAsArtDoes) {
  add_built_tests();
  expect_all(run_tests(), "pass");
  expect_all(run_gate(), "pass");
  EXPECT_FALSE(fs::exists(sandbox / "cases/generated/src/Made.java"));
  run_deoptcheck({"run-test", "--jvm", "--update", sandbox / "cases/generated"}, environment);
  EXPECT_EQ(sandbox.read("cases/generated/expected-stdout.txt"), "[DO_NOT_UPDATE]\n");
}

TEST_F(ScriptedTest, BothCommandsBuildSoForARealArtToo) {
  const std::string art = art_under_test();
  if (art.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  add_built_tests();
  expect_all(run_tests({"--host", "--vm", art}), "pass");
  expect_all(run_gate({"--vm", art}), "pass");
}

TEST_F(ScriptedTest, BothCommandsFollowARunPy) {
  add_with_run("it's $A `b`", kPrintArguments, "arttestd|a|b c\n",
               R"(ctx.default_run(args, test_args=["a 'b c'"], profile=True))");
  add_with_run("option", R"(System.out.println(System.getProperty("p"));)", "1\n",
               "ctx.default_run(args, runtime_option=['-Dp=1', '-Xjitthreshold:0'])");
  add_with_run(
      "filter", R"(System.out.println("at " + System.nanoTime());)", "at N\n",
      "ctx.default_run(args)\n  ctx.run(f\"sed -i 's/[0-9]\\+/N/' '{args.stdout_file}'\")");
  add_with_run("status", R"(System.out.println("bye"); System.exit(3);)", "bye\n",
               "ctx.default_run(args, expected_exit_code=3)");
  add_with_run(
      "chosen", kPrintArguments, "other\n",
      "ctx.default_run(args)\n  ctx.expected_stdout = ctx.expected_stdout.with_suffix('.jvm.txt')");
  add_test("by-name", kPrintArguments, "other\n");
  for (const std::string name : {"chosen", "by-name"}) {
    sandbox.write("cases/" + name + "/expected-stdout.jvm.txt", "arttestd\n");
  }
  expect_all(run_tests(), "pass");
  expect_all(run_gate(), "pass");
}

TEST_F(ScriptedTest, NoStepOfARunPyHidesAnother) {
  const std::string body = "System.out.println(args[1]); System.exit(Integer.parseInt(args[2]));";
  const auto vm = [](const char* words, const char* more = "") {
    return fmt::format("ctx.default_run(args, test_args=['{}']{})\n  ", words, more);
  };
  const std::map<std::string, std::pair<std::string, const char*>> scripts = {
      {"both", {vm("a 0") + vm("b 0"), "pass"}},
      {"echo", {"ctx.echo('a')\n  " + vm("b 0"), "pass"}},
      {"unchecked", {vm("a 0") + "ctx.run('false', check=False)\n  " + vm("b 0"), "pass"}},
      {"first-fails", {vm("a 3") + vm("b 0"), "fail"}},
      {"does-not-fail", {vm("a 0") + vm("b 0", ", expected_exit_code=1"), "fail"}},
      {"command-fails", {vm("a 0") + vm("b 0") + "ctx.run('false')", "fail"}},
      {"wrong-output", {vm("a 0") + vm("c 0"), "fail"}},
      {"aborts", {vm("a 134") + vm("b 0"), "crash"}},
      {"no-vm", {"ctx.run('printf \"a\\\\nb\\\\n\" >test-stdout.txt')", "skipped"}},
      {"refuses", {"assert not args.prebuild", "skipped"}},
      {"raises", {"1 / 0", "error"}}};
  for (const auto& [name, script] : scripts) add_with_run(name, body, "a\nb\n", script.first);
  const GateOutput output = run_tests();
  for (const auto& [name, script] : scripts) {
    EXPECT_EQ(output.verdicts(name), script.second) << name << '\n' << output.text;
  }
  EXPECT_THAT(output.text, HasSubstr("raises/run.py:2: ZeroDivisionError"));
  EXPECT_THAT(output.text, HasSubstr("run exit status: 0, and not 1"));
  EXPECT_EQ(run_gate({"--filter", "does-not-fail"}).verdicts("does-not-fail"), "skipped");
}

TEST_F(ScriptedTest, WhatIsNotUnderstoodSkipsTheTestByName) {
  const std::map<std::string, std::pair<const char*, const char*>> files = {
      {"frobnicate", {"run.py", "def run(ctx, args):\n  ctx.default_run(args, frobnicate=True)"}},
      {"dex2oat_dm", {"run.py", "def run(ctx, args):\n  ctx.default_run(args, dex2oat_dm=True)"}},
      {"args.novel", {"run.py", "def run(ctx, args):\n  args.novel"}},
      {"jvmti", {"run.py", "def run(ctx, args):\n  ctx.default_run(args, jvmti=True)"}},
      {"ctx.rbe", {"build.py", "def build(ctx):\n  ctx.rbe()"}},
      {"use_jack", {"build.py", "def build(ctx):\n  ctx.default_build(use_jack=True)"}},
      {"holograms", {"build.py", "def build(ctx):\n  ctx.default_build(api_level='holograms')"}},
      {"zipalign", {"generate-sources", "$ZIPALIGN || true"}},
      {"frameworks", {"generate-sources", "cat ${ANDROID_BUILD_TOP}/frameworks/a"}},
      {"javac_wrapper.sh", {"javac_wrapper.sh", ""}},
      {"src-kotlin", {"src-kotlin/A.kt", ""}},
      {"turbo", {"test-metadata.json", R"({"build-param": {"turbo": "on"}})"}},
      {"JVM", {"test-metadata.json", R"({"Build-Param": {"jvm-supported": "False"}})"}}};
  for (const auto& [name, file] : files) add_test(name, "", "", {file});
  environment.insert(environment.end(), {"ANDROID_HOST_OUT=", "ANDROID_BUILD_TOP="});
  for (const GateOutput& output : {run_tests(), run_gate()}) {
    expect_all(output, "skipped");
    for (const auto& [name, file] : files) {
      EXPECT_THAT(output.results(name).at(0)["message"], HasSubstr(name));
    }
  }
}

TEST_F(ScriptedTest, AFaultyFileIsAnErrorThatNamesItsPlace) {
  add_with_run("syntax", "", "", "ctx.default_run(args");
  add_with_run("type", "", "", "ctx.default_run(args, test_args='a')");
  add_test("metadata", "", "", {{"test-metadata.json", "{\n\"build-param\": 1}"}});
  for (const GateOutput& output : {run_tests(), run_gate()}) {
    EXPECT_EQ(output.status, 2);
    expect_all(output, "error");
    for (const char* part : {"syntax/run.py:2: ", "test_args takes", "test-metadata.json:2:"}) {
      EXPECT_THAT(output.text, HasSubstr(part));
    }
  }
}

TEST_F(ScriptedTest, AScriptThatFailsFailsTheBuild) {
  add_test("broken", "", "", {{"generate-sources", "echo no luck; exit 1"}});
  const GateOutput output = run_tests();
  EXPECT_EQ(output.results("broken").at(0)["reason"], "build-failed");
  EXPECT_THAT(output.text, HasSubstr("no luck"));
}

}  // namespace
}  // namespace deoptcheck::test
