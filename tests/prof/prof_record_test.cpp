#include <nlohmann/json.hpp>

#include "prof/helpers.h"
#include "runner/prof/perf_recorder.h"

namespace deoptcheck::test {
namespace {

TEST(ProfRecord, SaysWhenPerfIsMissing) {
  const CommandOutput output = run_deoptcheck({"prof", "record", "--", "/bin/true"}, {"PATH=/no"});
  EXPECT_EQ(output.status.code, 2);
  EXPECT_THAT(output.text, HasSubstr("perf is missing: it is not on PATH. Install linux-perf"));
}

TEST(ProfRecord, AnOldRecordingDoesNotHideAMockPerfThatFails) {
  const Sandbox sandbox;
  fs::create_symlink("/bin/false", sandbox / "perf");
  sandbox.write("out/perf.data", RecordingBuilder().sample(1, 1).as_file());
  const CommandOutput output =
      run_deoptcheck({"prof", "record", "-o", sandbox / "out", "--", "/bin/true"},
                     {"PATH=" + sandbox.path().string()});
  EXPECT_EQ(output.status.code, 2);
  EXPECT_THAT(output.text, HasSubstr("perf exited with status 1 and recorded nothing"));
  EXPECT_EQ(sandbox.read("out/perf.data"), RecordingBuilder().sample(1, 1).as_file());
  EXPECT_EQ(std::distance(fs::directory_iterator(sandbox / "out"), {}), 1);
}

TEST(ProfRecord, AdviceFitsTheReasonForARefusal) {
  using runner::prof::advice_on_perf_access;
  EXPECT_THAT(advice_on_perf_access(EACCES, 4, false),
              HasSubstr("is 4; run `sudo sysctl kernel.perf_event_paranoid=2`"));
  EXPECT_THAT(advice_on_perf_access(EACCES, 2, true), HasSubstr("perf_event_paranoid=1"));
  EXPECT_THAT(advice_on_perf_access(EPERM, 2, false), HasSubstr("--cap-add=PERFMON"));
  EXPECT_THAT(advice_on_perf_access(ENOSYS, {}, false), HasSubstr("CONFIG_PERF_EVENTS"));
}

class WithRealPerf : public testing::Test {
 protected:
  void SetUp() override {
    if (!find_on_path("perf") ||
        !run_command({{"perf", "stat", "-e", "cpu-clock:u", "true"}}).status.ok()) {
      GTEST_SKIP() << "perf is missing or not permitted";
    }
  }

  nlohmann::json report() const { return nlohmann::json::parse(sandbox_.read("report.json")); }

  Sandbox sandbox_;
};

TEST_F(WithRealPerf, ReportsAJvmByTierAndKeepsFilesThatGiveTheSameReport) {
  const fs::path kept = sandbox_ / "it's \"kept\"";
  const CommandOutput output = run_deoptcheck(
      {"prof", "record", "-o", kept, "--json", sandbox_ / "report.json", "--folded",
       sandbox_ / "folded", "--", default_jdk() / "bin/java", "-Xbatch", "-XX:CompileCommand=quiet",
       "-XX:CompileCommand=dontinline,Spin::*", "-cp", compile_spin(sandbox_), "Spin", "1000"});
  ASSERT_TRUE(output.status.ok()) << output.text;
  const nlohmann::json first = report();
  EXPECT_EQ(first["symbols"][0]["name"], "C2:Spin.hot(long, java.lang.String[][])");
  EXPECT_GT(first["tiers"]["optimized"], first["tiers"]["interpreter"]);
  EXPECT_THAT(sandbox_.read("folded"), HasSubstr(";Interpreter;C2:Spin.warm(long) "));

  run_deoptcheck({"prof", "--trace", kept / "perf.data", "--json", sandbox_ / "report.json"});
  EXPECT_EQ(report(), first);
}

TEST_F(WithRealPerf, ReportsNodeAndLeavesNothingInItsDirectory) {
  if (!find_on_path("node")) GTEST_SKIP() << "node is missing";
  fs::create_directory(sandbox_ / "work");
  const CommandOutput output = run_deoptcheck(
      {"prof", "record", "--json", sandbox_ / "report.json", "--", "env", "-C", sandbox_ / "work",
       "node", "--no-turbo-inlining", prof_fixture("spin.js"), "600"});
  ASSERT_TRUE(output.status.ok()) << output.text;
  EXPECT_THAT(report()["symbols"][0]["name"].get<std::string>(), HasSubstr(":*hot"));
  EXPECT_TRUE(fs::is_empty(sandbox_ / "work"));
}

TEST_F(WithRealPerf, NamesTheCodeOfANodeThatWasKilled) {
  if (!find_on_path("node")) GTEST_SKIP() << "node is missing";
  const std::string script = "require(process.argv[1]); process.kill(process.pid, 'SIGKILL')";
  run_deoptcheck({"prof", "record", "--json", sandbox_ / "report.json", "--", "env", "-C",
                  sandbox_.path(), "node", "--no-turbo-inlining", "-e", script,
                  prof_fixture("spin.js"), "600"});
  EXPECT_THAT(report()["symbols"][0]["name"].get<std::string>(), HasSubstr(":*hot"));
}

TEST_F(WithRealPerf, ARunIsProfiledAndKeepsTheGatesVerdict) {
  const auto run = [&](const std::string& expected) {
    sandbox_.write("case/src/Sum.java", "class Sum { static int twice(int x) { return x + x; } }");
    sandbox_.write("case/case.json",
                   R"({"class": "Sum", "checks": [{"method": "twice", "args": [2], "returns": )" +
                       expected + "}]}");
    return run_deoptcheck({"run", "--profile", sandbox_ / "case", "--vm", default_jdk(), "--tier",
                           "optimized", "--trigger", "sweep"});
  };
  const CommandOutput green = run("4");
  EXPECT_TRUE(green.status.ok()) << green.text;
  EXPECT_THAT(green.text, HasSubstr("% Interpreter [jit]"));
  EXPECT_THAT(green.text, HasSubstr("Ticks per tier:"));
  EXPECT_THAT(green.text, Not(HasSubstr("bin/deoptcheck\n")));
  EXPECT_EQ(run("5").status.code, 1);
}

TEST_F(WithRealPerf, AKilledRecordingLeavesNoProcessAndKeepsTheEarlierOne) {
  sandbox_.write("out/perf.data", "PERFILE2 earlier");
  const std::string script = R"(cd "$1"
      "$0" prof record -o out -- sh -c 'echo $$ >pid; exec sleep 60' & job=$!
      until [ -s pid ]; do sleep 0.01; done
      kill -9 $job)";
  ASSERT_TRUE(run_command({{"sh", "-c", script, program(), sandbox_.path()}}).status.ok());
  const fs::path process = "/proc/" + std::to_string(std::stoi(sandbox_.read("pid")));
  const auto is_clean = [&] {
    return !is_present(process / "cwd") &&
           std::distance(fs::directory_iterator(sandbox_ / "out"), {}) == 1;
  };
  for (int tries = 0; tries < 3000 && !is_clean(); ++tries) ::usleep(10000);
  EXPECT_TRUE(is_clean());
  EXPECT_EQ(sandbox_.read("out/perf.data"), "PERFILE2 earlier");
}

TEST_F(WithRealPerf, PassesOnHowTheCommandEnded) {
  EXPECT_EQ(run_deoptcheck({"prof", "record", "--", "sh", "-c", "exit 7"}).status.code, 7);
  EXPECT_EQ(run_deoptcheck({"prof", "record", "--", "sh", "-c", "kill -9 $$"}).status.code, 137);
  EXPECT_THAT(run_deoptcheck({"prof", "record", "--", "/no/vm"}).text,
              HasSubstr("/no/vm: cannot run"));
}

}  // namespace
}  // namespace deoptcheck::test
