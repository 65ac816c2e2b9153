#include <fmt/format.h>

#include <functional>
#include <nlohmann/json.hpp>

#include "reports/samples.h"
#include "results/compare/comparison_text.h"
#include "results/compare/merge.h"
#include "results/formats/html_report.h"
#include "results/formats/json_reader.h"
#include "results/formats/json_report.h"
#include "results/formats/junit_report.h"
#include "results/formats/markdown_report.h"
#include "results/model/notes.h"
#include "runner/gate/case_editor.h"
#include "runner/gate/known_failures.h"

namespace deoptcheck::test {
namespace {

using enum Verdict;
using ::testing::ElementsAre;

std::vector<RunResult> runs_in(const Report& report) {
  std::vector<RunResult> all;
  report.results.for_each([&](const RunResult& result) { all.push_back(result); });
  return all;
}

TEST(JsonReader, GivesBackWhatWasWrittenInAnyLayout) {
  const Sandbox box;
  for (uint64_t seed = 0; seed < 8; ++seed) {
    Report report = sample_report(random_runs(seed, 4 * seed));
    report.seed = UINT64_MAX - seed;
    report.complete = seed % 2 == 0;
    report.settings = {{"-Xmx1g"}, {{"g1", {"-XX:+UseG1GC"}}}, "/jdk", 1.5, 3, 4,
                       5,          {"_JAVA_OPTIONS=12"}};
    report.vms[0].build = "b";
    report.planned_runs = report.summary.runs();
    report.cases = "c";
    report.known_failures = "k";
    report.is_rerun = true;
    report.selection = "--tier osr";
    report.interrupted = {"a"};
    write_json_report(report, box / "a.json");
    write_json_report(read_json_report(box / "a.json"), box / "b.json");
    EXPECT_EQ(box.read("a.json"), box.read("b.json"));
    // Its keys are sorted, which puts "results" before "summary".
    box.write("c.json", "\xEF\xBB\xBF" + nlohmann::json::parse(box.read("a.json")).dump(2));
    EXPECT_TRUE(runs_in(read_json_report(box / "c.json")) == runs_in(report)) << seed;
  }
}

TEST(JsonReader, RefusesDamagedFilesAndSaysWhere) {
  const Sandbox box;
  write_json_report(sample_report({sample_run("a", kFail), sample_run("b", kPass)}),
                    box / "r.json");
  const std::string good = box.read("r.json");
  const auto error_for = [&](const std::string& text) {
    return error_of([&] { read_json_report(box.write("bad.json", text)); });
  };
  const auto replaced = [&](const std::string& from, const std::string& to) {
    return std::string(good).replace(good.rfind(from), from.size(), to);
  };
  for (size_t size = 0; size + 2 < good.size(); size += 37) {
    EXPECT_THAT(error_for(good.substr(0, size)), HasSubstr("bad.json:"));
  }
  EXPECT_THAT(error_for(replaced(R"("verdict":"fail")", R"("verdict":"pass")")),
              HasSubstr(R"(the summary counts 1 "pass", but the results hold 2)"));
  EXPECT_THAT(error_for(replaced(R"("format": 1)", R"("format": 2)")),
              HasSubstr("the format is 2"));
  EXPECT_THAT(error_for("{\"results\":[\n{\"case\":\"a\",\"verdict\":\"ok\"}]}"),
              HasSubstr(R"(bad.json:2: unknown verdict "ok")"));
  EXPECT_THAT(error_for(replaced(R"("plannedRuns": 0)", R"("plannedRuns": 3)")),
              HasSubstr("3 runs were planned, but the results hold 2"));
  EXPECT_THAT(error_for(R"({"results":{"a":{}}})"), HasSubstr("not a list of objects"));
  EXPECT_THAT(error_for(R"({"results":[1]})"), HasSubstr("not a list of objects"));
  EXPECT_THAT(error_for("\xFF\xFE{"), HasSubstr("bad.json:1: a byte is not UTF-8"));
  EXPECT_THAT(error_for("{\n\"caf\xE9\":1}"), HasSubstr("bad.json:2: a byte is not UTF-8"));
  EXPECT_THAT(error_for("[]"), HasSubstr("not results of deoptcheck"));
  EXPECT_THAT(error_for(std::string(100'000, '[')), HasSubstr("nested deeper"));
  EXPECT_THAT(error_of([&] { read_json_report(box.path()); }), HasSubstr("Is a directory"));
}

std::vector<fs::path> write_shards(
    const Sandbox& box, const std::vector<RunResult>& runs, int count,
    const std::function<void(Report&)>& change_last = [](Report&) {}) {
  std::vector<fs::path> files;
  for (int index = 0; index < count; ++index) {
    std::vector<RunResult> own;
    for (size_t i = index; i < runs.size(); i += count) own.push_back(runs[i]);
    Report shard = sample_report(own);
    shard.shard = {index, count};
    if (index == count - 1) change_last(shard);
    write_json_report(shard, files.emplace_back(box / fmt::format("{}.json", index)));
  }
  return files;
}

TEST(Merge, GivesTheFileOfOneRunFromShardsInAnyOrder) {
  const Sandbox box;
  for (int count = 1; count <= 6; ++count) {
    const std::vector<RunResult> runs = random_runs(count, 23 - 3 * count);
    std::vector<fs::path> files = write_shards(box, runs, count);
    Random(count).shuffle(files);
    write_json_report(merge_shards(files), box / "merged");
    write_json_report(sample_report(runs), box / "whole");
    EXPECT_EQ(box.read("merged"), box.read("whole"));
  }
}

TEST(Merge, RefusesMissingDoubledAndForeignShards) {
  const Sandbox box;
  const std::vector<RunResult> runs(6, sample_run("a", kPass));
  const std::vector<fs::path> files = write_shards(box, runs, 3);
  EXPECT_THAT(error_of([&] {
                merge_shards({files[0], files[2]});
              }),
              HasSubstr("shard 1/3 is missing"));
  EXPECT_THAT(error_of([&] {
                merge_shards({files[0], files[1], files[1]});
              }),
              HasSubstr("shard 1/3 is given twice"));
  const auto error_with = [&](const std::function<void(Report&)>& change) {
    return error_of([&] { merge_shards(write_shards(box, runs, 3, change)); });
  };
  EXPECT_THAT(error_with([](Report& shard) { shard.seed = 2; }), HasSubstr("another seed"));
  EXPECT_THAT(error_with([](Report& shard) { shard.plan = "x"; }), HasSubstr("another plan"));
  EXPECT_THAT(error_with([](Report& shard) { shard.vms[0].id = "x"; }),
              HasSubstr("another list of VMs"));
  const std::vector<std::pair<std::function<void(Report&)>, std::string>> changes = {
      {[](Report& shard) { shard.vms[0].build = "x"; }, "another build of hotspot-17.0.15"},
      {[](Report& shard) { shard.cases = "x"; }, "another version of the cases"},
      {[](Report& shard) { shard.known_failures = "x"; }, "(--known-failures)"},
      {[](Report& shard) { shard.is_rerun = true; }, "(--rerun-failed)"},
      {[](Report& shard) { shard.allow_unproven = true; }, "(--allow-unproven)"},
      {[](Report& shard) { shard.settings.site_budget = 1; }, "another set of flags (--budget)"},
      {[](Report& shard) { shard.settings.vm_options = {"-Xint"}; }, "(--vm-option)"},
      {[](Report& shard) { shard.settings.compile_with = "/jdk"; }, "(--compile-with)"},
      {[](Report& shard) { shard.settings.environment = {"x"}; }, "JAVA_TOOL_OPTIONS"},
      {[](Report& shard) {
         shard = Report();
         shard.complete = false;
       },
       "did not start"}};
  for (const auto& [change, cause] : changes) EXPECT_THAT(error_with(change), HasSubstr(cause));
  EXPECT_EQ(exit_status(merge_shards(
                write_shards(box, runs, 3, [](Report& shard) { shard.complete = false; }))),
            2);
}

// Beside a run that passes in both.
Comparison compare_runs(std::vector<RunResult> before, std::vector<RunResult> after) {
  before.push_back(sample_run("other", kPass));
  after.push_back(sample_run("other", kPass));
  return compare_reports(sample_report(before), sample_report(after), "deoptcheck");
}

TEST(Compare, ExitsWithOneOnlyOnARegression) {
  const std::vector<std::tuple<Verdict, Verdict, int, std::string>> table = {
      {kPass, kFail, 1, "new failures"},       {kPass, kTimeout, 1, "new failures"},
      {kUnproven, kCrash, 1, "new failures"},  {kSkipped, kFail, 1, "new failures"},
      {kPass, kUnproven, 1, "lost proofs"},    {kPass, kSkipped, 1, "lost coverage"},
      {kFail, kSkipped, 1, "lost coverage"},   {kPass, kError, 2, "new errors"},
      {kFail, kCrash, 1, "worse failures"},    {kFail, kTimeout, 1, "worse failures"},
      {kTimeout, kCrash, 1, "worse failures"}, {kCrash, kFail, 0, "still failing"},
      {kFail, kFail, 0, "still failing"},      {kFail, kPass, 0, "fixed"}};
  for (const auto& [was, is, status, heading] : table) {
    const Comparison comparison = compare_runs({sample_run("a", was)}, {sample_run("a", is)});
    EXPECT_EQ(exit_status(comparison), status) << heading;
    EXPECT_THAT(comparison_text(comparison), HasSubstr("== " + heading + " (1)\na  f(1)"));
  }
  EXPECT_EQ(exit_status(compare_runs({sample_run("a", kPass)}, {})), 1);
  EXPECT_EQ(exit_status(compare_runs({}, {sample_run("a", kPass)})), 0);
  EXPECT_EQ(exit_status(compare_runs({}, {sample_run("a", kFail)})), 1);
  EXPECT_EQ(exit_status(compare_runs({sample_run("a", kPass)},
                                     {sample_run("a", kFail), sample_run("a", kPass, 1)})),
            1);
}

TEST(Compare, AFailureIsWorseIfItLeavesItsListOrBecomesSteady) {
  RunResult known_crash = sample_run("a", kCrash);
  known_crash.known_failure = KnownFailure{"k:1:1", "open"};
  EXPECT_EQ(exit_status(compare_runs({known_crash}, {sample_run("a", kFail)})), 1);
  EXPECT_EQ(exit_status(compare_runs({sample_run("a", kFail)}, {known_crash})), 0);
  const auto red_in = [](int red, int runs) {
    std::vector<RunResult> all;
    while (std::ssize(all) < runs)
      all.push_back(sample_run("a", red-- > 0 ? kFail : kPass, all.size()));
    return all;
  };
  EXPECT_THAT(comparison_text(compare_runs(red_in(1, 10), red_in(10, 10))),
              HasSubstr("fail (1 of 10 times) -> fail (10 of 10 times)"));
  EXPECT_EQ(exit_status(compare_runs(red_in(1, 10), red_in(10, 10))), 1);
  EXPECT_EQ(exit_status(compare_runs(red_in(1, 2), red_in(2, 2))), 0);
}

TEST(Compare, ShowsAChangedAnswerAndWhatIsNoLongerCompared) {
  const auto giving = [](Verdict verdict, std::string answer,
                         std::vector<std::string> left_out = {}) {
    RunResult result = sample_run("a", verdict);
    result.actual = std::move(answer);
    result.left_out = std::move(left_out);
    return result;
  };
  const auto text_of = [](const RunResult& before, const RunResult& after) {
    return comparison_text(compare_runs({before}, {after}));
  };
  for (const Verdict verdict : {kPass, kFail}) {
    EXPECT_THAT(text_of(giving(verdict, "1"), giving(verdict, "0")),
                ::testing::ContainsRegex("== changed answers .1.\na  f.1.*: 1 -> 0"));
  }
  const std::string start = '"' + std::string(900, 'x');
  EXPECT_THAT(text_of(giving(kPass, start + "old\""), giving(kPass, start + "new\"")),
              ::testing::ContainsRegex("old.* -> .*new"));
  EXPECT_THAT(text_of(giving(kPass, "1"), giving(kPass, "2", {"stdout"})),
              HasSubstr("== less compared"));
  EXPECT_THAT(text_of(giving(kPass, "1", {"stdout"}), giving(kPass, "2", {"stdout"})),
              Not(HasSubstr("==")));
  RunResult one = giving(kPass, "1");
  RunResult other = one;
  one.outcome_digest = "a";
  EXPECT_THAT(text_of(one, other), Not(HasSubstr("==")));
  other.outcome_digest = "b";
  EXPECT_THAT(text_of(one, other), HasSubstr("== changed answers"));
}

TEST(Compare, ASkipIsLostCoverageUnlessItHangsOnTiming) {
  RunResult before = sample_run("a", kPass);
  before.trigger = Trigger::kAsync;
  for (const auto& [reason, status] : {std::pair{Reason::kNoToggle, 0}, {Reason::kVmLacks, 1}}) {
    RunResult after = sample_run("a", kSkipped, 0, reason);
    after.trigger = Trigger::kAsync;
    EXPECT_EQ(exit_status(compare_runs({before}, {after})), status);
  }
}

TEST(Compare, AnUnprovenRunWhoseCaseGainsAProofIsNoLoss) {
  for (const auto& [reason, status] : {std::pair{Reason::kNoTrap, 0}, {Reason::kRuledOut, 1}}) {
    EXPECT_EQ(exit_status(compare_runs({sample_run("a", kUnproven, 0, Reason::kNoTrap)},
                                       {sample_run("a", kSkipped, 0, reason)})),
              status);
  }
}

TEST(Compare, FindsNoRegressionOfAGateAgainstItself) {
  for (uint64_t seed = 0; seed < 10; ++seed) {
    EXPECT_EQ(exit_status(compare_runs(random_runs(seed, 20), random_runs(seed, 20))), 0) << seed;
  }
}

TEST(Compare, CountsLostSitesButNotThoseLeftOutForTime) {
  const auto sweep = [](int proven, SiteMiss miss = SiteMiss::kNoEvidence) {
    RunResult result = sample_run("a", kPass);
    result.coverage.push_back({"A.f()V", 10, 10, proven, {{miss, 10 - proven}}});
    return result;
  };
  EXPECT_THAT(comparison_text(compare_runs({sweep(10)}, {sweep(7)})),
              HasSubstr("10 -> 7 sites proven"));
  const Comparison hurried = compare_runs({sweep(10)}, {sweep(7, SiteMiss::kOutOfTime)});
  EXPECT_EQ(exit_status(hurried), 0);
  EXPECT_THAT(comparison_text(hurried), HasSubstr("10 -> 7 sites proven, with 3 left out"));
  RunResult unhooked = sample_run("a", kPass);
  unhooked.coverage.push_back({"A.f()V", 10, 7, 7, {}, 3});
  EXPECT_EQ(exit_status(compare_runs({sweep(10)}, {unhooked})), 1);
  RunResult proven = sample_run("a", kPass);
  proven.deopts.emplace_back();
  EXPECT_THAT(comparison_text(compare_runs({proven}, {sample_run("a", kPass)})),
              HasSubstr("== lost proofs"));
}

TEST(Compare, ShowsFewerTrapsByMethodAndReasonAndCallsItNoRegression) {
  const auto with_traps = [](int64_t taken) {
    RunResult result = sample_run("a", kPass);
    result.traps = {{"A.f()I", {{"range_check", {4, taken}}, {"null_check", {1, 1}}}, {}}};
    return result;
  };
  const Comparison fewer = compare_runs({with_traps(3)}, {with_traps(1)});
  EXPECT_EQ(exit_status(fewer), 0);
  EXPECT_THAT(comparison_text(fewer),
              ::testing::AllOf(HasSubstr("== fewer traps taken (1)"),
                               HasSubstr(": A.f()I range_check 3/4 -> 1/4\n"),
                               HasSubstr("traps taken: 4 of 5 -> 2 of 5")));
  EXPECT_THAT(compare_runs({with_traps(1)}, {with_traps(3)}).changes, ::testing::IsEmpty());
}

TEST(Compare, ASiteInCodeThatAHookChangedIsNoLossAgainstAnOlderBaseline) {
  RunResult before = sample_run("a", kPass);
  before.coverage = {{"A.f()I", 9, 9, 9, {}}};
  RunResult after = before;
  after.coverage = {{"A.f()I", 9, 9, 0, {{SiteMiss::kChangedByHook, 9}}}};
  EXPECT_THAT(compare_runs({before}, {after}).changes, ::testing::IsEmpty());
}

TEST(Compare, PairsVmsWhoseVersionChangedAndDistrustsUnfinishedGates) {
  RunResult newer = sample_run("a", kPass);
  newer.vm = "hotspot-21";
  Report base = sample_report({sample_run("a", kPass)});
  Report changed = sample_report({newer});
  EXPECT_THAT(comparison_text(compare_reports(base, changed, "")),
              HasSubstr("NO REGRESSION: 1 runs"));
  changed.complete = false;
  EXPECT_EQ(exit_status(compare_reports(base, changed, "")), 2);
  changed.shard = {0, 2};
  EXPECT_THAT(error_of([&] { compare_reports(base, changed, ""); }), HasSubstr("merge"));
  base.complete = false;
  EXPECT_THAT(error_of([&] { compare_reports(base, base, ""); }), HasSubstr("incomplete"));
}

TEST(Repeat, TellsFlakyFromSteadyAndStaysRed) {
  const Report report =
      sample_report({sample_run("a", kFail), sample_run("a", kCrash, 1), sample_run("b", kFail),
                     sample_run("b", kPass, 1), sample_run("c", kPass), sample_run("c", kPass, 1)});
  EXPECT_THAT(report_notes(report, 9), ElementsAre(HasSubstr("flaky, red 1 of 2 times: b"),
                                                   HasSubstr("steady, red 2 of 2 times: a")));
  EXPECT_EQ(exit_status(sample_report({sample_run("b", kFail), sample_run("b", kPass, 1)})), 1);
}

bool is_listed(const std::string& keys, Verdict verdict = kFail) {
  runner::KnownFailures known(R"({"knownFailures":[{"reason":"r",)" + keys + "}]}", "k.json");
  return known.find(sample_run("group/a", verdict), sample_report({}).vms).has_value();
}

TEST(KnownFailures, CoverOnlyTheirOwnRunsAndVms) {
  const std::string any = R"("case":"*",)";
  for (const std::string& keys : std::vector<std::string>{
           R"("case":"group")", R"("CASE":" group/a ")", any + R"("minVersion":17,"maxVersion":17)",
           any + R"("minVersion":"17.0.9","maxVersion":"17.0.15")",
           any + R"("vm":"HotSpot","tiers":["optimized"])"}) {
    EXPECT_TRUE(is_listed(keys)) << keys;
  }
  for (const std::string& keys : std::vector<std::string>{
           R"("case":"gro")", any + R"("maxVersion":"17.0.9")", any + R"("minVersion":"17.0.15.1")",
           any + R"("vm":"art")", any + R"("check":"g")", any + R"("tiers":["osr"])",
           any + R"("triggers":["trap"])", any + R"("verdicts":["crash"])",
           any + R"("optionSet":"g1")"}) {
    EXPECT_FALSE(is_listed(keys)) << keys;
  }
  EXPECT_FALSE(is_listed(R"("case":"*")", kError));
  for (const char* keys :
       {R"("maxVersion":"17.x")", R"("minVersion":"1.8")", R"("minVersion":21,"maxVersion":17)",
        R"("verdicts":["error"])", R"("tiers":[])", R"("tier":"osr")", R"("vm":"j9")"}) {
    EXPECT_THAT(error_of([&] { is_listed(any + keys); }), HasSubstr("k.json:1:")) << keys;
  }
}

TEST(KnownFailures, TheFirstEntryThatCoversARunAloneCoversItAmongMany) {
  const std::vector<std::string> globs = {"*",   "a",  "A",     "a*", "a/b",
                                          "a/?", "*b", "[!a]*", "ab", "a/B"};
  const std::vector<std::string> cases = {"a", "A", "ab", "a/b", "a/B", "b"};
  const std::vector<std::string> extras = {"",
                                           "",
                                           R"x(,"check":"f(1)")x",
                                           R"x(,"check":"F(1)")x",
                                           R"(,"optionSet":"g1")",
                                           R"(,"tiers":["osr"])"};
  const auto list_of = [](const std::string& entries) {
    return runner::KnownFailures(R"({"KnownFailures":[)" + entries + "]}", "k");
  };
  const std::vector<VmDescription> vms = sample_report({}).vms;
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::vector<std::string> entries;
    while (entries.size() < 6) {
      const std::string& glob = globs[random.below(globs.size())];
      entries.push_back(fmt::format(R"({{"reason":"{}","case":"{}"{}}})", entries.size(), glob,
                                    extras[random.below(extras.size())]));
    }
    runner::KnownFailures all = list_of(fmt::format("{}", fmt::join(entries, ",")));
    for (const std::string& name : cases) {
      RunResult run = sample_run(name, kFail);
      if (random.below(2) == 0) run.option_set = "g1";
      const auto first = std::ranges::find_if(entries, [&](const std::string& entry) {
        return list_of(entry).find(run, vms).has_value();
      });
      EXPECT_EQ(all.find(run, vms).value_or(KnownFailure{"", "6"}).reason,
                std::to_string(first - entries.begin()));
    }
  }
}

TEST(KnownFailures, AreReadOneEntryAtATimeAndRefuseAHugeOne) {
  std::string entries;
  std::string zeros;
  for (size_t i = 0; i < JsonNode::kMaxValuesInEntry; ++i) {
    if (i % 4 == 0) entries += R"({"case":"b","reason":"r"},)";
    zeros += "0,";
  }
  runner::KnownFailures known(
      R"({"knownFailures":[)" + entries + "\n" + R"({"case":"a","reason":"last"}]})", "k");
  EXPECT_EQ(known.find(sample_run("a", kFail), sample_report({}).vms),
            (KnownFailure{"k:2:1", "last"}));
  for (const char* start : {"[", R"({"other":[)", R"({"knownFailures":[{"tiers":[)"}) {
    EXPECT_THAT(error_of([&] { runner::KnownFailures(start + zeros, "k"); }),
                HasSubstr("over the limit of 100000 values"));
  }
  for (const char* text : {"[]", R"({"knownFailures":{}})", R"({"knownFailures":[0]})", "{}"}) {
    EXPECT_THAT(error_of([&] { runner::KnownFailures(text, "k"); }), HasSubstr("k:1:")) << text;
  }
}

TEST(KnownFailures, TheDigestIsOfTheEntriesAndNotOfTheLayout) {
  const auto digest_of = [](const std::string& entry) {
    return runner::KnownFailures(R"({"knownFailures":[)" + entry + "]}", "k").digest();
  };
  EXPECT_EQ(digest_of(R"({"case":"a","reason":"r"})"),
            digest_of("\r\n"
                      R"({ "case": "a", /**/ "reason": "r" })"));
  EXPECT_NE(digest_of(R"({"case":"a","reason":"r"})"), digest_of(R"({"case":"b","reason":"r"})"));
}

TEST(KnownFailures, KeepTheGateGreenAndAreReportedOnceTheyPass) {
  std::vector<RunResult> runs = {sample_run("a", kFail), sample_run("a2", kPass),
                                 sample_run("b", kPass)};
  runs[0].known_failure = runs[1].known_failure = KnownFailure{"k:1:1", "open"};
  runs[2].known_failure = KnownFailure{"k:2:1", "closed"};
  EXPECT_EQ(exit_status(sample_report(runs)), 0);
  EXPECT_THAT(report_notes(sample_report(runs), 9), ElementsAre(HasSubstr("k:2:1: closed")));
  EXPECT_EQ(exit_status(compare_runs({sample_run("a", kPass)}, {runs[0]})), 0);
  runs.push_back(sample_run("c", kFail));
  EXPECT_EQ(exit_status(sample_report(runs)), 1);
}

TEST(Junit, TotalsAgreeWithTheElements) {
  const Sandbox box;
  for (uint64_t seed = 0; seed < 4; ++seed) {
    Report report = sample_report(random_runs(seed, 40));
    report.allow_unproven = seed % 2 == 0;
    report.complete = seed < 2;
    write_junit_report(report, box / "r.xml");
    const char* agree =
        "//testsuite/@tests=count(//testcase) and //testsuite/@failures=count(//failure) and "
        "//testsuite/@errors=count(//error) and //testsuite/@skipped=count(//skipped)";
    EXPECT_EQ(trim(run_command({{"xmllint", "--xpath", agree, box / "r.xml"}}).text), "true");
  }
}

TEST(Markdown, FitsAPullRequestAndKeepsTextInItsBlock) {
  const Sandbox box;
  std::vector<RunResult> runs(100, sample_run("a", kFail));
  for (RunResult& run : runs) run.place = "\n```\n" + std::string(9000, 'x');
  write_markdown_report(sample_report(runs), box / "r.md");
  EXPECT_LE(box.read("r.md").size(), kMaxMarkdownBytes);
  EXPECT_THAT(box.read("r.md"), HasSubstr("## deoptcheck: RED"));
  EXPECT_THAT(box.read("r.md"), HasSubstr("````text\nfail: a  f(1)"));
  EXPECT_THAT(box.read("r.md"), HasSubstr("94 more are in the full report"));
}

TEST(Html, HoldsEveryRunAsDataThatCannotEndItsElement) {
  const Sandbox box;
  box.write("case/src/deep/A.java", "class A {}\r\n// </script>");
  std::vector<RunResult> runs = random_runs(1, 60);
  for (RunResult& run : runs) run.case_path = box / "case";
  write_html_report(sample_report(runs), box / "r.html");
  const std::string page = box.read("r.html");
  const size_t start = page.find(R"({"head":)");
  const auto data = nlohmann::json::parse(page.substr(start, page.find('<', start) - start));
  ASSERT_EQ(data["runs"].size(), runs.size());
  for (size_t i = 0; i < runs.size(); ++i)
    EXPECT_EQ(data["texts"][data["runs"][i][1].get<size_t>()], runs[i].check);
  EXPECT_EQ(data["sources"][0]["lines"], nlohmann::json({"class A {}", "// </script>"}));
  EXPECT_TRUE(data["sources"][0]["marks"].contains("7"));
}

Outcome outcome_with(Channel channel, std::string text) {
  Outcome outcome;
  outcome[channel] = std::move(text);
  return outcome;
}

TEST(CaseEditor, ChangesOnlyTheExpectations) {
  const std::string before =
      "\xEF\xBB\xBF{\"checks\": [ // é\r\n  {\"method\": \"a\", \"args\": [1] /* c */ },\r\n"
      "  {\"Returns\": 1.50, \"method\": \"b\"}, {\"method\": \"c\", \"throws\": \"E\"},\r\n  "
      "{\r\n    \"method\": \"d\"\r\n  }]}";
  EXPECT_EQ(runner::with_expectations(before, "f",
                                      {{0, outcome_with(Channel::kResult, "7")},
                                       {1, outcome_with(Channel::kException, "E")},
                                       {2, outcome_with(Channel::kResult, "[1]")},
                                       {3, outcome_with(Channel::kResult, "null")}}),
            "\xEF\xBB\xBF{\"checks\": [ // é\r\n  {\"method\": \"a\", \"args\": [1], \"returns\": "
            "7 /* c */ },\r\n"
            "  {\"throws\": \"E\", \"method\": \"b\"}, {\"method\": \"c\", \"returns\": [1]},\r\n  "
            "{\r\n    \"method\": \"d\",\r\n"
            "    \"returns\": null\r\n  }]}");
}

}  // namespace
}  // namespace deoptcheck::test
