#include "support/output_guard.h"

#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

constexpr const char* kAllowed = "(no error)";

std::string writing(const fs::path& output, const fs::path& input = {},
                    OutputFormat format = OutputFormat::kOther) {
  return error_of([&] { OutputGuard().writes("--to", output, format).reads(input).check(); });
}

std::string clearing(const fs::path& directory, const fs::path& input) {
  return error_of([&] { OutputGuard().clears("--out", directory).reads(input).check(); });
}

TEST(OutputGuard, KnowsAnInputByEveryNameOnEitherSide) {
  const Sandbox box;
  const fs::path file = box.write("in/file", "mine");
  fs::create_symlink("in/file", box / "link");
  fs::create_directory_symlink("in", box / "way");
  fs::create_hard_link(file, box / "hard");
  const std::vector<fs::path> names = {file,         box / "in/../in/./file", box / "link",
                                       box / "hard", box / "way/file",        fs::relative(file)};
  for (const fs::path& output : names) {
    for (const fs::path& input : names) {
      EXPECT_THAT(writing(output, input), HasSubstr("is also an input"));
    }
    EXPECT_THAT(writing(output, box / "way"), HasSubstr("is a part of the input"));
  }
}

TEST(OutputGuard, FollowsTheLinksOfAnInputDirectory) {
  const Sandbox box;
  make_directory(box / "case");
  fs::create_directory_symlink(".", box / "case/loop");
  fs::create_symlink(box.write("shared", "mine"), box / "case/data");
  EXPECT_THAT(writing(box / "shared", box / "case"), HasSubstr("is a part of the input"));
  EXPECT_EQ(writing(box.write("other", "old"), box / "case"), kAllowed);
}

TEST(OutputGuard, LetsAReportBeWrittenAgainBesideItsCase) {
  const Sandbox box;
  EXPECT_EQ(writing(box / "r.md", box.path()), kAllowed);
  EXPECT_EQ(writing(box.write("r.md", "## deoptcheck: passed"), box.path()), kAllowed);
}

TEST(OutputGuard, KeepsWhatWasNamedByASlip) {
  const Sandbox box;
  const std::vector<std::pair<std::string, std::string>> files = {
      {"pom.xml", "<project/>"},
      {"heap", std::string("JAVA PROFILE 1.0.2\0", 19)},
      {"java.hprof.txt", "JAVA PROFILE 1.0.1, created"},
      {"A.java", "class A {}"},
      {"B.JAVA", ""},
      {"app.jar", "?"},
      {"case.json", "{}"},
      {"run", "#!/bin/sh"},
      {"perf.data", "PERFILE2"},
      {"a", "*version\n3"},
      {"known", "\xEF\xBB\xBF{\r\n \"knownFailures\": []}"}};
  for (const auto& [name, content] : files) {
    EXPECT_THAT(writing(box.write(name, content), {}, OutputFormat::kJson),
                HasSubstr(name + ": is a"));
  }
  fs::create_symlink("A.java", box / "link");
  EXPECT_THAT(writing(box / "link"), HasSubstr("is a source file"));
}

TEST(OutputGuard, ReplacesResultsAndTracesOnlyWithTheirLike) {
  const Sandbox box;
  EXPECT_THAT(writing(box.write("r.json", "{}")), HasSubstr("is a JSON file"));
  EXPECT_EQ(writing(box / "r.json", {}, OutputFormat::kJson), kAllowed);
  EXPECT_EQ(writing(box.write("t", "SLOW"), {}, OutputFormat::kMethodTrace), kAllowed);
  EXPECT_EQ(writing(box.write("p", "PERFILE2"), {}, OutputFormat::kPerfRecording), kAllowed);
  EXPECT_EQ(writing(box.write("h", "JAVA PROFILE 1.0.1,"), {}, OutputFormat::kHprofText), kAllowed);
}

TEST(OutputGuard, RefusesOneFileForTwoOutputsButNotOneStream) {
  const Sandbox box;
  fs::create_symlink("new", box / "link");
  const auto both = [](const fs::path& first, const fs::path& second) {
    return error_of([&] { OutputGuard().writes("--a", first).writes("--b", second).check(); });
  };
  EXPECT_THAT(both(box / "new", box / "link"), HasSubstr("named by both --a and --b"));
  EXPECT_EQ(both("/dev/null", "/dev/null"), kAllowed);
}

TEST(OutputGuard, ClearsNoDirectoryThatOverlapsAnInput) {
  const Sandbox box;
  box.write("all/test/src/Main.java", "");
  box.write("work/old", "");
  fs::create_directory_symlink("all", box / "way");
  for (const char* directory : {"all", "all/test/", "way", "all/test/src"}) {
    EXPECT_THAT(clearing(box / directory, box / "way/test"), HasSubstr("would be lost"));
  }
  EXPECT_EQ(clearing(box / "work", box / "all/test"), kAllowed);
  EXPECT_EQ(clearing(box / "work", box / "work/../all"), kAllowed);
}

}  // namespace
}  // namespace deoptcheck::test
