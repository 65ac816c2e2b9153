#include "fuzz/campaign/triage.h"

#include "fuzz/campaign/journal.h"
#include "fuzz/reduce/jtreg.h"
#include "fuzz/reduce/signature.h"
#include "harness/model/java_source.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::fuzz {
namespace {

using test::error_of;
using test::HasSubstr;

RunResult red(Verdict verdict, std::string message, std::string name = "a") {
  RunResult result({{std::move(name), "", "vm", "", Tier::kOptimized, Trigger::kTrap}}, verdict);
  result.message = std::move(message);
  return result;
}

RunResult diagnosed(Verdict verdict, Diagnosis diagnosis, const std::string& name) {
  RunResult result = red(verdict, "what only " + name + " says", name);
  result.diagnosis = std::move(diagnosis);
  return result;
}

TEST(Signature, ACrashIsKnownByItsPlaceAlone) {
  const auto crash_in = [](const std::string& place, const std::string& name) {
    return signature_of(diagnosed(Verdict::kCrash, {place, "", false}, name));
  };
  EXPECT_EQ(crash_in("Node::in", "1"), crash_in("Node::in", "2"));
  EXPECT_NE(crash_in("Node::in", "1"), crash_in("Node::out", "1"));
}

TEST(Signature, WrongResultsAreToldApartByTheGuiltyOptimization) {
  Triage triage("findings");
  triage.add(diagnosed(Verdict::kFail, {"wrong result", "-XX:-A", false}, "1"));
  triage.add(diagnosed(Verdict::kFail, {"wrong result", "-XX:-A", true}, "2"));
  triage.add(diagnosed(Verdict::kFail, {"wrong result", "-XX:-B", false}, "3"));
  ASSERT_EQ(triage.findings().size(), 2);
  EXPECT_THAT(triage.findings().begin()->second.programs, testing::ElementsAre("1", "2"));
}

TEST(Signature, AFailureBeforeAnyToggleIsNotPutDownToASafepoint) {
  RunResult result = red(Verdict::kFail, "wrong result");
  result.trigger = Trigger::kAsync;
  EXPECT_THAT(signature_of(result), testing::Not(testing::HasSubstr("safepoint")));
  result.diagnosis.at_safepoint = true;
  EXPECT_THAT(signature_of(result), testing::EndsWith(", at a safepoint"));
}

TEST(Signature, AHangOfTheReferenceTooIsNoFailureOfTheVm) {
  RunResult result = red(Verdict::kTimeout, "the VM hung");
  EXPECT_FALSE(is_vm_failure(result));
  result.expected = "1";
  EXPECT_TRUE(is_vm_failure(result));
}

std::vector<Record> replayed(const fs::path& file, int seed = 1) {
  std::vector<Record> records;
  const Journal journal(file, {{"--seed", seed}}, [&](const Record& r) { records.push_back(r); });
  return records;
}

TEST(Journal, ACutAnywhereLosesOnlyTheUnfinishedRecord) {
  const test::Sandbox sandbox;
  std::vector<Record> records;
  {
    Journal journal(sandbox / "whole", {{"--seed", 1}}, {});
    for (uint64_t number = 0; number < 4; ++number) {
      records.push_back({number, number == 2, {red(Verdict::kFail, "two\nlines \"é\"")}});
      journal.append(records.back());
    }
  }
  const std::string whole = sandbox.read("whole");
  EXPECT_EQ(replayed(sandbox / "whole"), records);
  Random random(1);
  for (int round = 0; round < 40; ++round) {
    const std::string cut = whole.substr(0, random.below(whole.size()));
    const fs::path file = sandbox.write("cut", cut);
    Journal(file, {{"--seed", 1}}, [](const Record&) {}).append(records[0]);
    const auto kept = std::max<ptrdiff_t>(std::ranges::count(cut, '\n') - 1, 0);
    std::vector<Record> expected(records.begin(), records.begin() + kept);
    expected.push_back(records[0]);
    EXPECT_EQ(replayed(file), expected);
  }
}

TEST(Journal, RefusesOtherSettingsDamageAndASecondUser) {
  const test::Sandbox sandbox;
  const fs::path file = sandbox / "journal";
  replayed(file);
  EXPECT_THAT(error_of([&] { replayed(file, 2); }),
              HasSubstr("began with --seed 1, and now has 2"));
  {
    const Journal first(file, {{"--seed", 1}}, {});
    EXPECT_THAT(error_of([&] { replayed(file); }), HasSubstr("another campaign is running"));
  }
  sandbox.write("journal", sandbox.read("journal") + std::string(100'000, '[') + '\n');
  EXPECT_THAT(error_of([&] { replayed(file); }), HasSubstr("journal:2: it is nested too deeply"));
}

TEST(Jtreg, WritesValuesAsJava) {
  EXPECT_EQ(java_literal({"J", INT64_MIN}), "-9223372036854775808L");
  EXPECT_EQ(java_literal({"F", 0x80000000}), "Float.intBitsToFloat(0x80000000)");
  EXPECT_EQ(java_literal({"[B", 0, {}, {{"B", -1}}}), "new byte[] {(byte) -1}");
  EXPECT_EQ(java_literal({std::string(kStringType), 0, u"a\"\n\u20ac"}), R"("a\042\012\u20ac")");
}

}  // namespace
}  // namespace deoptcheck::fuzz
