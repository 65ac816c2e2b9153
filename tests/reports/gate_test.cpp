// The gate's loop and its report files, with no VM.

#include "runner/gate/gate.h"

#include "harness/host/execute/worker.h"
#include "reports/samples.h"
#include "results/formats/console.h"
#include "results/formats/json_reader.h"
#include "support/error.h"

namespace deoptcheck::test {
namespace {

using enum Verdict;
using runner::ReportFiles;
using ::testing::Each;
using ::testing::ElementsAre;

const std::vector<std::string> kReportNames = {"r.json", "r.junit", "r.html", "r.markdown"};

ReportFiles every_report_in(const Sandbox& box) {
  ReportFiles reports;
  for (auto& [format, path] : reports.files())
    path = box / (std::string("r.") + (format->flag + 2));
  return reports;
}

// Each format for people, the console's first.
std::vector<std::string> shown_in_each_format(const Report& report) {
  const Sandbox box;
  std::FILE* log = std::fopen((box / "log").c_str(), "w");
  Console(log, {}).replay(report);
  std::fclose(log);
  every_report_in(box).write(report);
  return {box.read("log"), box.read("r.junit"), box.read("r.html"), box.read("r.markdown")};
}

TEST(EveryFormat, SaysThatAShardOrARerunIsOnlyAPart) {
  Report report = sample_report({sample_run("a", kPass)});
  EXPECT_THAT(shown_in_each_format(report), Each(Not(HasSubstr("shard"))));
  report.shard = {1, 2};
  EXPECT_THAT(shown_in_each_format(report), Each(HasSubstr("shard 1/2")));
  report.is_rerun = true;
  EXPECT_THAT(shown_in_each_format(report), Each(HasSubstr("a rerun of earlier failures")));
}

TEST(EveryFormat, SaysWhatAGreenGateLeftOutAndWhy) {
  RunResult passed = sample_run("a", kPass);
  passed.left_out = {"stdout, from line 3"};
  passed.coverage.push_back({"A.f()V", 90, 5, 4, {{SiteMiss::kOverBudget, 1}}, 70});
  const Report report = sample_report({passed, sample_run("b", kSkipped, 0, Reason::kVmLacks)});
  ASSERT_EQ(exit_status(report), 0);
  for (const char* part : {"stdout, from line 3", "vm-lacks", "90 sites",
                           "1 left out by the budget", "70 left out for want of a hook"}) {
    EXPECT_THAT(shown_in_each_format(report), Each(HasSubstr(part)));
  }
}

TEST(EveryFormat, GivesTheReasonOfAFailureAndTellsOfOnePass) {
  RunResult passed = sample_run("a", kPass);
  passed.one_pass = true;
  const Report report = sample_report({passed, sample_run("b", kCrash, 0, Reason::kExited)});
  for (const char* part : {"in one pass", "reason:   exited"}) {
    EXPECT_THAT(shown_in_each_format(report), Each(HasSubstr(part)));
  }
}

TEST(EveryFile, NamesTheBuildTheOptionsAndTheSelection) {
  Report report = sample_report({sample_run("a", kPass)});
  report.vms[0].build = "0123abcd";
  report.settings.vm_options = {"-Xmx1g"};
  report.selection = "--tier osr";
  std::vector<std::string> files = shown_in_each_format(report);
  files.erase(files.begin());
  for (const char* part : {"build 0123abcd", "-Xmx1g", "--tier osr"}) {
    EXPECT_THAT(files, Each(HasSubstr(part)));
  }
}

TEST(EveryFormat, NamesTheRunsThatWereInterrupted) {
  Report report = sample_report({sample_run("a", kPass)});
  report.complete = false;
  report.interrupted = {"slow  main"};
  EXPECT_THAT(shown_in_each_format(report), Each(HasSubstr("interrupted: slow  main")));
}

TEST(Junit, AGateThatTestedOrProvedNothingHasAnError) {
  for (const Verdict verdict : {kSkipped, kUnproven}) {
    Report report = sample_report({sample_run("a", verdict)});
    report.allow_unproven = true;
    EXPECT_THAT(shown_in_each_format(report)[1], HasSubstr(R"(errors="1")"));
  }
}

TEST(ReportFiles, AClaimLeavesNoEarlierVerdictAndKeepsTheMode) {
  const Sandbox box;
  const ReportFiles reports = every_report_in(box);
  reports.write(sample_report({sample_run("a", kPass)}));
  // As another program might lay it out.
  std::string json = box.read("r.json");
  std::erase(json, '\n');
  fs::permissions(box.write("r.json", json), fs::perms::owner_read | fs::perms::owner_write);
  reports.claim({});
  EXPECT_EQ(exit_status(read_json_report(box / "r.json")), 2);
  EXPECT_EQ(fs::status(box / "r.json").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(box.read("r.junit"), HasSubstr(R"(errors="1")"));
  EXPECT_THAT(box.read("r.html"), HasSubstr("INCOMPLETE"));
  EXPECT_THAT(box.read("r.markdown"), HasSubstr("INCOMPLETE"));
}

TEST(ReportFiles, AClaimSparesInputsAndWhatIsNoReport) {
  const Sandbox box;
  const ReportFiles reports = every_report_in(box);
  for (const std::string& name : kReportNames) box.write(name, "my notes");
  reports.claim({});
  for (const std::string& name : kReportNames) EXPECT_EQ(box.read(name), "my notes");

  reports.write(sample_report({sample_run("a", kPass)}));
  EXPECT_THAT(error_of([&] { reports.claim({box / "r.json"}); }), HasSubstr("is also an input"));
  EXPECT_EQ(exit_status(read_json_report(box / "r.json")), 0);
  EXPECT_THAT(box.read("r.markdown"), HasSubstr("INCOMPLETE"));
}

class Recorder : public GateListener {
 public:
  void show(const RunResult& result) override { names.push_back(result.case_name); }
  void finish(const Report& /*report*/) override { names.emplace_back("end"); }

  std::vector<std::string> names;
};

TEST(Gate, MakesItsShardAndNamesTheRunThatWasStopped) {
  const Sandbox box;
  runner::GateOptions options;
  options.jobs = 1;
  options.known_failures =
      box.write("known.json", R"({"knownFailures":[{"case":"b","reason":"r"}]})");
  Recorder recorder;
  runner::Gate gate(options, {}, recorder);
  gate.report().shard = {1, 2};
  gate.report().vms = sample_report({}).vms;
  std::vector<RunName> plan;
  for (const char* name : {"a", "b", "c", "d"}) plan.push_back(sample_run(name, kPass));
  gate.run(plan, [&](size_t place) {
    if (plan[place].case_name == "d") throw Cancelled();
    return sample_run(plan[place].case_name, kFail);
  });
  EXPECT_EQ(gate.finish(), 2);
  EXPECT_THAT(recorder.names, ElementsAre("b", "end"));
  EXPECT_EQ(gate.report().planned_runs, 4);
  EXPECT_EQ(gate.report().summary.known_failures(), 1);
  EXPECT_THAT(gate.report().interrupted, ElementsAre(HasSubstr("d  f(1)")));
}

TEST(Gate, StaysRedWhenALaterRunCannotBeMade) {
  runner::GateOptions options;
  options.jobs = 1;
  Recorder recorder;
  // In a process of its own, since the stop that follows holds for the whole process.
  const auto status = [&] {
    runner::Gate gate(options, {}, recorder);
    gate.run({sample_run("a", kPass), sample_run("b", kPass)}, [](size_t place) {
      if (place == 1) throw InputError("the device has gone");
      return sample_run("a", kFail);
    });
    return gate.finish();
  };
  EXPECT_EXIT(std::_Exit(status()), ::testing::ExitedWithCode(1), "the device has gone");
}

}  // namespace
}  // namespace deoptcheck::test
