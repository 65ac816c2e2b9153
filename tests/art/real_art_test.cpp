#include "testing/fixtures.h"
#include "testing/gate.h"

namespace deoptcheck::test {
namespace {

class RealArt : public Gate {
 protected:
  void SetUp() override {
    if (home.empty()) GTEST_SKIP() << "there is no ART: scripts/test-android builds one";
  }

  GateOutput run_on_art(std::vector<std::string> flags) const {
    flags.insert(flags.end(), {"--vm", home, "--budget", "4", "--jobs", "1"});
    return run(flags);
  }

  // As in "osr/sweep", for each run that passed with a frame of its own tier.
  static std::set<std::string> proven(const GateOutput& output, std::string_view case_name,
                                      std::string_view evidence = "art-log+single-step-") {
    std::set<std::string> runs;
    for (const nlohmann::json& result : output.results(case_name)) {
      for (const nlohmann::json& deopt : result["deopts"]) {
        if (result["verdict"] != "pass" || deopt["from"] != result["tier"] ||
            !deopt["evidence"].get<std::string>().starts_with(evidence)) {
          continue;
        }
        runs.insert(result["tier"].get<std::string>() + '/' + result["trigger"].get<std::string>());
      }
    }
    return runs;
  }

  const std::string home = art_under_test();
};

TEST_F(RealArt, ProvesEveryJitTierAndRunsSmali) {
  const GateOutput output =
      run_on_art({layout().builtin_cases() / "osr/held-locks",
                  layout().builtin_cases() / "calls/capturing-lambda",
                  layout().builtin_cases() / "exceptions/handler-first",
                  layout().builtin_cases() / "exceptions/handler-on-entry-dex",
                  source_dir() / "tests/art/cases/like-802"});
  EXPECT_EQ(output.status, 0) << output.text;
  EXPECT_THAT(proven(output, "held-locks"), ::testing::IsSupersetOf({"osr/inside", "osr/sweep"}));
  for (const char* name : {"capturing-lambda", "handler-first"}) {
    EXPECT_THAT(
        proven(output, name),
        ::testing::IsSupersetOf({"baseline/inside", "optimized/around", "optimized/sweep"}));
  }
  for (const char* name : {"handler-on-entry-dex", "like-802"}) {
    EXPECT_THAT(proven(output, name), ::testing::Contains("optimized/inside")) << name;
  }
}

TEST_F(RealArt, TellsEachKindOfRedApart) {
  add_case("wrong", kSum, R"("checks": [{"method": "sum", "args": [10], "returns": 56}])");
  add_case("crash",
           "static int f() throws Exception { Deopt.here(); Class<?> c = "
           "Class.forName(\"libcore.io.Memory\"); return (Byte) c.getMethod(\"peekByte\", "
           "long.class).invoke(null, 8L); }",
           R"("checks": [{"method": "f", "returns": 0}])");
  add_case("bad-smali", kSum, kSumCheck);
  sandbox.write("cases/bad-smali/smali/B.smali", ".class LB;\nnonsense\n");
  const GateOutput output = run_on_art({"--tier", "optimized", "--trigger", "inside"});
  EXPECT_EQ(output.verdicts("wrong"), "fail") << output.text;
  EXPECT_EQ(output.verdicts("crash"), "crash");
  EXPECT_EQ(output.verdicts("bad-smali"), "error");
  EXPECT_THAT(output.text, HasSubstr("B.smali[2,"));
}

TEST_F(RealArt, NoExceptionLeavesAThreadThatADebuggerSteps) {
  const GateOutput output = run_on_art(
      {layout().builtin_cases() / "exceptions/uncaught", "--trigger", "debugger", "--seed", "2"});
  EXPECT_EQ(output.verdicts("uncaught"), "pass") << output.text;
}

TEST_F(RealArt, FramesThatTheJitRefusesAreUnproven) {
  add_case("sum", kSum, kSumCheck);
  const GateOutput output =
      run_on_art({"--tier", "optimized", "--trigger", "inside", "--vm-option=-Xcompiler-option",
                  "--vm-option=--huge-method-max=1"});
  EXPECT_EQ(output.verdicts("sum"), "unproven") << output.text;
}

TEST_F(RealArt, AMockD8IsPreferredToDx) {
  if (home != fixture_home("build-art")) GTEST_SKIP() << "this ART may have a d8 of its own";
  const fs::path d8 = sandbox.write("bin/d8", fmt::format(R"(#!/bin/sh
[ "$1 $3" = "--min-api --output" ] && : >"$0.ran" &&
  exec java -cp {}/framework/dx.jar com.android.dx.command.Main --dex --min-sdk-version="$2" --output="$4/classes.dex" "$5"
)",
                                                          shell_quote(home)));
  fs::permissions(d8, fs::perms::owner_all);
  environment.push_back("PATH=" + d8.parent_path().string() + ":/usr/bin:/bin");
  add_case("sum", kSum, kSumCheck);
  const GateOutput output = run_on_art({"--tier", "optimized", "--trigger", "inside"});
  EXPECT_EQ(output.verdicts("sum"), "pass") << output.text;
  EXPECT_TRUE(fs::exists(sandbox / "bin/d8.ran"));
}

TEST_F(RealArt, HasEveryTierUnderDalvikvm) {
  add_case("sum", kSum, kSumCheck);
  environment.emplace_back("DEOPTCHECK_ART_MODE=dalvikvm");
  const GateOutput output = run_on_art({"--trigger", "inside"});
  EXPECT_EQ(output.verdicts("sum"), "pass") << output.text;
  EXPECT_THAT(proven(output, "sum"),
              ::testing::ElementsAre("baseline/inside", "optimized/inside", "osr/inside"));
}

TEST_F(RealArt, WorksWithPublicOptionsAlone) {
  add_case("sum", kSum, kSumCheck);
  environment.emplace_back("DEOPTCHECK_ART_MODE=dalvikvm,public,hold-step");
  const GateOutput output = run_on_art({"--trigger", "inside"});
  EXPECT_EQ(output.verdicts("sum"), "pass skipped") << output.text;
  EXPECT_THAT(proven(output, "sum", "art-log+single-step-held"),
              ::testing::Contains("optimized/inside"));
}

TEST_F(RealArt, AProgramThatRunsAsItIsGetsTheSingleStepToo) {
  add_program("spins", R"(long sum = 0;
      for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end;) sum++;
      System.out.println(sum > 0);)");
  environment.emplace_back("DEOPTCHECK_ART_MODE=hold-step");
  const GateOutput output = run_on_art({"--tier", "tiered", "--trigger", "async"});
  ASSERT_EQ(output.verdicts("spins"), "pass") << output.text;
  EXPECT_THAT(output.results("spins").at(0)["deopts"].dump(), HasSubstr("single-step-held"));
}

TEST_F(RealArt, ACaseWithMoreMethodsThanADexFileHoldsIsWhole) {
  std::string calls;
  for (int type = 0; type < 70; ++type) {
    std::string source = fmt::format("interface I{} {{", type);
    for (int method = 0; method < 1000; ++method) source += fmt::format("void m{}();", method);
    sandbox.write(fmt::format("cases/wide/src/I{}.java", type), source + '}');
    calls += fmt::format("n += I{}.class.getDeclaredMethods().length;", type);
  }
  add_case("wide", "static int f() { int n = 0;" + calls + "Deopt.here(); return n; }",
           R"("checks": [{"method": "f", "returns": 70000}])");
  const GateOutput output = run_on_art({"--tier", "interpreter", "--trigger", "inside"});
  EXPECT_EQ(output.verdicts("wide"), "pass") << output.text;
}

TEST_F(RealArt, OneThatWritesOtherWordsIsOneErrorAndIsNotBlamed) {
  add_case("sum", kSum, kSumCheck);
  int number = 0;
  for (const auto& [text, message] : {std::pair{"Deopting:", "its log has no \"Deopting:\""},
                                      {"JIT added (", "no line \"JIT added\""},
                                      {"data-file-overflow", "data-file-overflow=true"},
                                      {"cmethods\n", "trace"}}) {
    const fs::path copy = sandbox / fmt::format("art{}/out/host/linux-x86", ++number);
    copy_with_other_text(home, copy, "lib64/libart.so", text);
    const GateOutput output = run({"--vm", copy});
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.text, HasSubstr("does not understand this VM"));
    EXPECT_THAT(output.text, HasSubstr(message));
  }
}

}  // namespace
}  // namespace deoptcheck::test
