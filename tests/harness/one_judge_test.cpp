#include <regex>

#include "harness/host/formats/folders.h"
#include "results/model/reason.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

// The files below these folders, but for those below `allowed`, that have a match.
std::vector<fs::path> files_that_say(const char* pattern,
                                     std::initializer_list<const char*> folders,
                                     const char* allowed) {
  const std::regex wanted(pattern);
  std::vector<fs::path> found;
  for (const char* folder : folders) {
    for (const fs::path& file : files_below(source_dir() / folder, {".cpp", ".h"})) {
      if (file.string().starts_with((source_dir() / allowed).string())) continue;
      if (std::regex_search(read_file(file, kMiB), wanted)) found.push_back(file);
    }
  }
  return found;
}

// A result has no setter, so only its constructor can give it a verdict.
constexpr const char* kGivesAVerdict =
    R"((RunResult( \w+)?|emplace_back|emplace)[({][^;{]*(Verdict::k|verdict_for))";

TEST(Design, OnlyTheJudgeGivesAVerdict) {
  EXPECT_THAT(files_that_say(kGivesAVerdict, {"harness", "runner", "fuzz"}, "harness/judge"),
              testing::IsEmpty());
  EXPECT_THAT(files_that_say(kGivesAVerdict, {"harness"}, "harness/host"), Not(testing::IsEmpty()));
}

TEST(Design, OnlyAFamilysFolderAsksForItsName) {
  constexpr const char* kNamesAFamily = R"([=!]= "(art|hotspot)\")";
  EXPECT_THAT(files_that_say(kNamesAFamily, {"harness", "runner", "fuzz"}, "harness/vms"),
              testing::IsEmpty());
}

TEST(Design, TheManualExplainsEachReason) {
  const std::string manual = read_file(source_dir() / "docs/verdicts.md", kMiB);
  for (const std::string_view reason : kNames<Reason>) {
    EXPECT_THAT(manual, HasSubstr("| `" + std::string(reason) + '`'));
  }
  for (const std::string_view miss : kNames<SiteMiss>)
    EXPECT_THAT(manual, HasSubstr(std::string(miss)));
}

}  // namespace
}  // namespace deoptcheck::test
