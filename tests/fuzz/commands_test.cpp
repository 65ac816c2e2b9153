#include <nlohmann/json.hpp>
#include <set>

#include "fuzz/source/case_files.h"
#include "testing/testing.h"

namespace deoptcheck::fuzz {
namespace {

using test::HasSubstr;
using test::Not;

fs::path fuzz_fixture(const char* name) {
  return test::source_dir() / "tests/fuzz/fixtures" / name;
}

CommandOutput run_in(const test::Sandbox& sandbox, std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"--vm", test::default_jdk()});
  return test::run_deoptcheck(arguments, {"XDG_CACHE_HOME=" + (sandbox / "cache").string()});
}

std::multiset<std::string> cases_in(const test::Sandbox& sandbox, const char* report) {
  const nlohmann::json json = nlohmann::json::parse(sandbox.read(report));
  std::multiset<std::string> names;
  for (const nlohmann::json& result : json.at("results")) names.insert(result.at("case"));
  return names;
}

// The baseline compiler, since the optimizing one has known bugs that a program may meet.
TEST(FuzzCommand, ProvesItsProgramsAndResumesAShardWithNothingLostOrRepeated) {
  const test::Sandbox sandbox;
  const auto fuzz = [&](const char* programs) {
    return run_in(sandbox, {"fuzz", "--out", sandbox / "out", "--json", sandbox / "report.json",
                            "--tier=baseline", "--trigger=sweep", "--shard=1/3", "--programs",
                            programs, "--markdown", sandbox / "summary.md"});
  };
  const CommandOutput first = fuzz("6");
  EXPECT_TRUE(first.status.ok()) << first.text;
  EXPECT_THAT(cases_in(sandbox, "report.json"), testing::ElementsAre("fuzz-1-1", "fuzz-1-4"));

  const CommandOutput second = fuzz("90");
  EXPECT_TRUE(second.status.ok()) << second.text;
  EXPECT_THAT(second.text, HasSubstr("30 programs, 30 with a proven deoptimization; 2 from"));
  EXPECT_EQ(cases_in(sandbox, "report.json").size(), 30);
  EXPECT_THAT(sandbox.read("report.json"), testing::AllOf(HasSubstr("deoptcheck fuzz --first 4 "),
                                                          Not(HasSubstr("--markdown"))));
  EXPECT_TRUE(fs::is_empty(sandbox / "out/programs"));
  EXPECT_FALSE(fs::exists(sandbox / "cache/deoptcheck/cases"));
}

TEST(FuzzCommand, ResumesOnlyOnTheSameBuildAndWithTheSameRuns) {
  const test::Sandbox sandbox;
  const auto fuzz = [&](const char* tier) {
    return run_in(sandbox, {"fuzz", "--out", sandbox / "out", "--programs=1", tier});
  };
  ASSERT_TRUE(fuzz("--tier=baseline").status.ok());
  EXPECT_THAT(fuzz("--tier=optimized").text, HasSubstr(R"(began with --tier ["baseline"])"));
  std::string journal = sandbox.read("out/journal.jsonl");
  const std::string builds = R"("the VMs' builds":[")";
  sandbox.write("out/journal.jsonl", journal.insert(journal.find(builds) + builds.size(), "other"));
  const CommandOutput rebuilt = fuzz("--tier=baseline");
  EXPECT_EQ(rebuilt.status.code, 2);
  EXPECT_THAT(rebuilt.text, HasSubstr("began with the VMs' builds"));
}

TEST(FuzzCommand, LeavesAnotherProgramsFileInThePlaceOfItsJournalAlone) {
  const test::Sandbox sandbox;
  for (const char* text : {"my notes", R"({"mine":1})", "{\"mine\":1}\nmore"}) {
    sandbox.write("out/journal.jsonl", text);
    EXPECT_THAT(run_in(sandbox, {"fuzz", "--out", sandbox / "out", "--programs=1"}).text,
                HasSubstr("journal.jsonl:1: these are not the settings of a campaign"));
    EXPECT_EQ(sandbox.read("out/journal.jsonl"), text);
  }
}

// One of its two programs is green, and the other red. Files in format-1/ are never edited.
TEST(FuzzCommand, AJournalWithoutTheBuildKeepsItsFindingsAndRunsTheRestAgain) {
  const test::Sandbox sandbox;
  const fs::path stored = test::source_dir() / "tests/reports/format-1/campaign";
  const auto fuzz = [&](const char* out) {
    return run_in(sandbox,
                  {"fuzz", "--feature-dir", stored / "features", "--programs=2", "--tier=baseline",
                   "--reduce-time=0", "--out", sandbox / out, "--json", sandbox / "r.json"});
  };
  // The journal is made to name this machine's VM.
  fuzz("fresh");
  const std::string own_vm = nlohmann::json::parse(sandbox.read("r.json"))["vms"][0]["id"];
  fs::copy(stored, sandbox / "out", fs::copy_options::recursive);
  run_command({{"sed", "-i", "s/hotspot-17.0.15/" + own_vm + "/g", sandbox / "out/journal.jsonl"}});
  const std::string journal = sandbox.read("out/journal.jsonl");

  const CommandOutput first = fuzz("out");
  EXPECT_EQ(first.status.code, 1) << first.text;
  EXPECT_THAT(first.text, HasSubstr("which build of the VM ran 1 of its green programs"));
  EXPECT_THAT(first.text, HasSubstr("programs: 1; confirmed in a fresh VM"));
  EXPECT_THAT(first.text, HasSubstr("; 1 from earlier sittings"));
  EXPECT_THAT(sandbox.read("out/journal.jsonl"), testing::StartsWith(journal));
  const CommandOutput second = fuzz("out");
  EXPECT_THAT(second.text, testing::AllOf(HasSubstr("; 2 from earlier sittings"),
                                          Not(HasSubstr("which build"))));
}

TEST(FuzzCommand, AJournalOfAnotherReleasesGeneratorOpensAndItsGreenProgramsRunAgain) {
  const test::Sandbox sandbox;
  const auto fuzz = [&] {
    return run_in(sandbox, {"fuzz", "--programs=1", "--tier=baseline", "--trigger=sweep", "--out",
                            sandbox / "out"});
  };
  ASSERT_TRUE(fuzz().status.ok());
  run_command({{"sed", "-i", R"(s/"the feature files":"/&0/)", sandbox / "out/journal.jsonl"}});
  const CommandOutput upgraded = fuzz();
  EXPECT_TRUE(upgraded.status.ok()) << upgraded.text;
  EXPECT_THAT(upgraded.text, Not(HasSubstr("from earlier sittings")));
  EXPECT_THAT(fuzz().text, HasSubstr("1 from earlier sittings"));
}

TEST(FuzzCommand, MutantsDifferFromTheirCaseAndKeepItsResults) {
  const test::Sandbox sandbox;
  const fs::path original = test::layout().builtin_cases() / "escape/changing-fields";
  const CommandOutput output =
      run_in(sandbox, {"fuzz", "--mutate", original, "--mutants=100", "--programs=5", "--keep",
                       "--tier=baseline", "--out", sandbox / "out"});
  EXPECT_TRUE(output.status.ok()) << output.text;
  EXPECT_THAT(output.text, HasSubstr("5 programs, 5 with a proven"));
  for (const CaseLocation& mutant : find_cases({sandbox / "out/programs"})) {
    EXPECT_NE(CaseFiles::read(mutant).sources, CaseFiles::read({"", original}).sources);
  }
}

// The fixtures' fault is a stand-in: they ask the VM whether it only interprets.
TEST(FuzzCommand, GroupsConfirmsAndSavesFindings) {
  const test::Sandbox sandbox;
  const CommandOutput output =
      run_in(sandbox, {"fuzz", "--feature-dir", fuzz_fixture("features"), "--programs=2",
                       "--tier=baseline", "--reduce-time=0", "--out", sandbox / "out"});
  EXPECT_EQ(output.status.code, 1) << output.text;
  EXPECT_THAT(output.text, HasSubstr("programs: 2; confirmed in a fresh VM"));
  EXPECT_EQ(find_cases({sandbox / "out/findings"}).size(), 1);
}

// Campaigns sweep with a small budget, and some of their programs throw early.
TEST(FuzzCommand, ABudgetedSweepProvesABodyThatAlwaysTrapsEarly) {
  const test::Sandbox sandbox;
  const CommandOutput output = run_in(sandbox, {"run", fuzz_fixture("early-trap"), "--budget=1",
                                                "--tier=optimized", "--trigger=sweep"});
  EXPECT_TRUE(output.status.ok()) << output.text;
}

TEST(ReduceCommand, KeepsOnlyWhatTheFailureNeeds) {
  const test::Sandbox sandbox;
  const CommandOutput output = run_in(sandbox, {"reduce", fuzz_fixture("padded"), "--tier=baseline",
                                                "--jtreg", "--out", sandbox / "out"});
  ASSERT_TRUE(output.status.ok()) << output.text;
  const std::string source = sandbox.read("out/src/Padded.java");
  EXPECT_THAT(source, HasSubstr("needed"));
  for (const char* gone : {"//", "unused", "for (", "synchronized", "import"}) {
    EXPECT_THAT(source, Not(HasSubstr(gone)));
  }
  EXPECT_THAT(sandbox.read("out/case.json"),
              HasSubstr(R"("vmOptions": ["-Dneeded=java.vm.info"])"));
  EXPECT_THAT(output.text, HasSubstr("the jtreg test fails on this VM"));
  EXPECT_EQ(run_in(sandbox, {"run", sandbox / "out"}).status.code, 1);
}

TEST(ReduceCommand, TurnsAForcedTrapIntoAPlainWarmUpAndCall) {
  const test::Sandbox sandbox;
  const fs::path latent = test::layout().builtin_cases() / "open-bugs/copy-behind-common-branch";
  const CommandOutput output =
      run_in(sandbox, {"reduce", latent, "--tier=optimized", "--trigger=speculate", "--time=20",
                       "--jtreg", "--out", sandbox / "out"});
  if (output.text.find("nothing to reduce") != std::string::npos)
    GTEST_SKIP() << "this JDK lacks the bug";
  ASSERT_TRUE(output.status.ok()) << output.text;
  EXPECT_THAT(output.text, HasSubstr("provoke(1)  optimized, trap"));
  EXPECT_THAT(output.text, HasSubstr("the jtreg test fails on this VM"));
  EXPECT_THAT(sandbox.read("out/src/Ledger.java"), Not(HasSubstr("Deopt")));
}

TEST(ReduceCommand, RefusesAGreenCaseAndAnOutThatIsInUse) {
  const test::Sandbox sandbox;
  const std::vector<std::string> arguments = {
      "reduce", fuzz_fixture("padded"), "--check=unused()", "--tier=baseline",
      "--out",  sandbox / "out"};
  const CommandOutput green = run_in(sandbox, arguments);
  EXPECT_EQ(green.status.code, 2);
  EXPECT_THAT(green.text, HasSubstr("nothing to reduce"));
  sandbox.write("out/mine.txt", "");
  EXPECT_THAT(run_in(sandbox, arguments).text, HasSubstr("--out must be empty or new"));
}

}  // namespace
}  // namespace deoptcheck::fuzz
