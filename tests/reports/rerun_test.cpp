// What --rerun-failed makes of a run that failed before, with no VM.

#include "runner/gate/rerun.h"

#include "reports/samples.h"
#include "results/formats/json_report.h"

namespace deoptcheck::test {
namespace {

using enum Verdict;

Verdict verdict_of_rerun(Verdict before, Verdict now, Reason reason, bool allows_unproven) {
  const Sandbox box;
  write_json_report(sample_report({sample_run("a", before)}), box / "r.json");
  runner::Rerun rerun(box / "r.json");
  std::vector<VmConfig> vms(1);
  vms[0].id = sample_run("a", before).vm;
  std::vector<deoptcheck::Run> plan;
  rerun.narrow(plan, vms, {});
  return rerun.refuse_untried(sample_run("a", now, 0, reason), allows_unproven).verdict();
}

TEST(Rerun, AFailureIsNotCuredByARunWithNoDeoptimization) {
  EXPECT_EQ(verdict_of_rerun(kFail, kSkipped, Reason::kNoTrap, false), kError);
  EXPECT_EQ(verdict_of_rerun(kCrash, kUnproven, Reason::kNotCompiled, true), kError);
  EXPECT_EQ(verdict_of_rerun(kCrash, kUnproven, Reason::kNotCompiled, false), kUnproven);
  EXPECT_EQ(verdict_of_rerun(kUnproven, kSkipped, Reason::kRuledOut, false), kError);
}

TEST(Rerun, AMissingProofIsCuredByItsCasesProofOrByTheFlag) {
  EXPECT_EQ(verdict_of_rerun(kUnproven, kSkipped, Reason::kNoTrap, false), kSkipped);
  EXPECT_EQ(verdict_of_rerun(kUnproven, kUnproven, Reason::kNotCompiled, true), kUnproven);
}

TEST(Rerun, SaysWhenItCannotRepeatTheSavedGate) {
  const Sandbox box;
  Report saved = sample_report({sample_run("a", kFail)});
  saved.complete = false;
  saved.settings.environment = {"JAVA_TOOL_OPTIONS=12"};
  write_json_report(saved, box / "r.json");
  EXPECT_THAT(runner::Rerun(box / "r.json").notes({}),
              ::testing::ElementsAre(HasSubstr("incomplete"), HasSubstr("JAVA_TOOL_OPTIONS")));
}

}  // namespace
}  // namespace deoptcheck::test
