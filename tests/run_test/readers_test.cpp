#include <fmt/format.h>

#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/art_test.h"
#include "harness/judge/launch_judge.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

TEST(ExpectedText, OnlyACarriageReturnBeforeALineFeedIsIgnored) {
  Random random(1, "expected text");
  for (int round = 0; round < 300; ++round) {
    std::string plain;
    std::string saved = random.below(2) == 0 ? "\xEF\xBB\xBF" : "";
    for (auto left = 1 + random.below(20); left > 0; --left) {
      const char letter = std::string_view("ab \t\n")[random.below(5)];
      if (letter == '\n' && random.below(2) == 0) saved += '\r';
      plain += letter;
      saved += letter;
    }
    EXPECT_TRUE(is_expected_text(saved, plain));
    std::string longer = plain;
    longer.insert(random.below(std::ssize(plain) + 1), 1,
                  std::string_view(" \na")[random.below(3)]);
    EXPECT_FALSE(is_expected_text(saved, longer));
  }
}

TEST(ArtScripts, AStatusIsLookedAtOnlyInCode) {
  const Sandbox sandbox;
  const auto looks = [&](const char* text) {
    return looks_at_statuses(sandbox.write("run", text));
  };
  EXPECT_FALSE(looks("#!/bin/bash\n# if it fails, exit\n${RUN} \"$@\" # or $?\n${RUN} | sort\n"));
  for (const char* text : {"${RUN}\necho \"status: $?\"", "${RUN}||true", "! ${RUN}",
                           "if ${RUN}; then :; fi", "${RUN}\r\nexit 0\r\n"}) {
    EXPECT_TRUE(looks(text)) << text;
  }
}

TEST(ArtKnownFailures, AndBindsTighterThanOr) {
  const Sandbox sandbox;
  Random random(1, "variants");
  const std::vector<std::string> names = {"jit", "trace", "debuggable", "host"};
  for (int round = 0; round < 200; ++round) {
    std::set<std::string> active;
    for (const std::string& name : names) {
      if (random.below(2) == 0) active.insert(name);
    }
    std::string variant;
    bool any_term = false;
    bool this_term = true;
    for (auto left = 1 + random.below(5); left > 0; --left) {
      const std::string& name = names[random.below(4)];
      const bool ends_term = left == 1 || random.below(2) == 0;
      this_term &= active.contains(name);
      if (ends_term) any_term |= std::exchange(this_term, true);
      variant += name;
      if (left > 1) variant += ends_term ? " | " : "&";
    }
    const fs::path file = sandbox.write(
        "list.json", fmt::format(R"([{{"tests": ["a", "b"], "variant": "{}"}}])", variant));
    EXPECT_EQ(art_known_failure(file, "b", active).empty(), !any_term) << variant;
    EXPECT_EQ(art_known_failure(file, "c", active), "");
  }
}

TEST(ArtKnownFailures, AListingUnderTracingSparesATestThatTracesByItself) {
  const Sandbox sandbox;
  sandbox.write("knownfailures.json", R"([{"tests": ["own", "plain"], "variant": "trace"}])");
  const auto why_not_run = [&](const std::string& name, const std::string& body) {
    sandbox.write(name + "/src/Main.java", "class Main { void run() { " + body + " } }");
    sandbox.write(name + "/expected.txt", "");
    Case read;
    read.path = sandbox / name;
    read_art_test(read, true);
    return read.unsupported;
  };
  EXPECT_THAT(why_not_run("plain", ""), HasSubstr("lists it"));
  EXPECT_EQ(why_not_run("own", "VMDebug.startMethodTracing();"), "");
}

TEST(ArtKnownFailures, PatternsMatchFromTheStartAndBadEntriesAreErrors) {
  const Sandbox sandbox;
  const auto listing = [&](const char* entry, const char* test) {
    return art_known_failure(sandbox.write("list.json", fmt::format("[{}]", entry)), test, {});
  };
  EXPECT_THAT(listing(R"({"test_patterns": ["\\d+-cha"], "bug": "b/1"})", "616-cha-x"),
              HasSubstr("(b/1)"));
  EXPECT_EQ(listing(R"({"test_patterns": "cha"})", "616-cha"), "");
  EXPECT_EQ(listing(R"({"tests": "a", "env_vars": {"DEOPTCHECK_UNSET": "1"}})", "a"), "");
  EXPECT_THAT(error_of([&] { listing(R"({"test": "a"})", "a"); }), HasSubstr("list.json:1:"));
  EXPECT_THAT(error_of([&] { listing(R"({"test_patterns": "("})", "a"); }),
              HasSubstr("regular expression"));
}

}  // namespace
}  // namespace deoptcheck::test
