#include <fmt/format.h>

#include "harness/host/formats/jtreg/main_words.h"
#include "harness/host/formats/jtreg/requirement.h"
#include "harness/host/formats/jtreg/suite.h"
#include "support/random.h"
#include "support/text.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using ::testing::ElementsAre;

constexpr std::string_view kTwoDescriptions = R"(// It has no @test here.
class Before { String text = "/* @test */"; }
/**
 * @test id=first
 * @summary mail me @ home
 * @library /test/lib /
 * @requires vm.flavor == "server" &
 *           os.arch != "arm"
 * @run main/othervm/timeout=300 -Xbatch -cp lib
 *      p.Main one two
 */
/* @test */
)";

std::vector<jtreg::Description> described(std::string_view source) {
  return jtreg::read_descriptions(source, "A.java");
}

TEST(JtregDescriptions, GiveEachActionItsOwnWords) {
  const std::vector<jtreg::Description> all = described(kTwoDescriptions);
  ASSERT_EQ(all.size(), 2);
  EXPECT_EQ(all[0].id + ' ' + all[1].id, "first id1");
  EXPECT_THAT(all[0].libraries, ElementsAre("/test/lib", "/"));
  EXPECT_THAT(all[0].requirements, ElementsAre(R"(vm.flavor == "server" & os.arch != "arm")"));
  const jtreg::MainWords words = jtreg::main_words_of(all[0].actions.at(0), "A.java");
  EXPECT_THAT(words.options, ElementsAre("-Xbatch", "-cp", "lib"));
  EXPECT_EQ(words.main_class, "p.Main");
  EXPECT_THAT(words.arguments, ElementsAre("one", "two"));
  EXPECT_EQ(words.timeout_seconds, 300);
  EXPECT_THAT(all[1].actions.at(0).words, ElementsAre("A"));
}

TEST(JtregDescriptions, AreTheSameHoweverTheFileIsSaved) {
  Random random(1);
  for (int round = 0; round < 100; ++round) {
    std::string text = random.below(2) == 0 ? "\xEF\xBB\xBF" : "";
    for (const std::string_view line : split(kTwoDescriptions, '\n'))
      text += fmt::format("{}{}{}", line, std::string(random.below(3), " \t"[random.below(2)]),
                          random.below(2) == 0 ? "\r\n" : "\n");
    if (random.below(2) == 0) text.replace(text.find("@run main/othervm"), 17, "@RUN Main/OtherVM");
    ASSERT_EQ(described(text), described(kTwoDescriptions)) << text;
  }
}

TEST(JtregDescriptions, NameTheLineOfAMistake) {
  EXPECT_EQ(error_of([] { described("/* @test\n * @requirs x */"); }),
            "A.java:2: @requirs is no tag of jtreg's; the nearest is @requires");
  EXPECT_EQ(error_of([] { described("\n/* @test\n @run */"); }), "A.java:3: @run has no value");
  const auto words_of = [](const char* text) {
    return error_of([&] { jtreg::main_words_of(described(text)[0].actions[0], "A.java"); });
  };
  EXPECT_EQ(words_of("/* @test @run main -Xint */"), "A.java:1: @run main names no class");
  EXPECT_THAT(words_of("/* @test @run main/timeout=soon A */"), HasSubstr("no number of seconds"));
}

TEST(JtregDescriptions, AreReadOrRefusedByNameWhenDamaged) {
  Random random(2);
  for (int round = 0; round < 3000; ++round) {
    std::string text(kTwoDescriptions.substr(0, 1 + random.below(kTwoDescriptions.size())));
    for (uint64_t edits = random.below(6); edits > 0; --edits)
      text[random.below(text.size())] = "/*\"'\\@\n"[random.below(7)];
    const std::string error = error_of([&] { described(text); });
    ASSERT_TRUE(error == "(no error)" || error.starts_with("A.java:")) << error;
  }
}

bool meets(std::string_view expression) {
  const std::map<std::string, std::string> known = {{"os.arch", "amd64"},
                                                    {"os.maxMemory", "4294967296"},
                                                    {"vm.gc", "null"},
                                                    {"vm.debug", "false"}};
  return jtreg::is_met(expression, [&](const std::string& name) {
    return known.contains(name) ? std::optional(known.at(name)) : std::nullopt;
  });
}

TEST(JtregRequirements, HaveJtregsOperatorsAndUnits) {
  EXPECT_TRUE(meets(R"(os.arch == "x86" | os.arch ~= "amd\\d+" & !vm.debug)"));
  EXPECT_FALSE(meets(R"(os.arch ~= "amd")"));
  EXPECT_TRUE(meets("os.maxMemory >= 4G & os.maxMemory < 4097m"));
  EXPECT_TRUE(meets(R"(vm.gc == null | vm.gc > 3)"));
  EXPECT_THAT(error_of([] { meets("vm.gcc == null"); }), HasSubstr("vm.gcc is no name"));
  EXPECT_THAT(error_of([] { meets("(true"); }), HasSubstr("a closing bracket"));
  EXPECT_THAT(error_of([] { meets("os.arch"); }), HasSubstr("neither true nor false"));
  EXPECT_THAT(error_of([] { meets(std::string(100'000, '(')); }), HasSubstr("more than 100 deep"));
}

TEST(JtregRequirements, BindAsInJava) {
  Random random(3);
  for (int round = 0; round < 1000; ++round) {
    std::array<int64_t, 4> n{};
    for (int64_t& one : n) one = static_cast<int64_t>(random.below(6));
    const bool first = random.below(2) == 0;
    const bool second = random.below(2) == 0;
    const std::string text =
        fmt::format("{} | !{} & {} - {} * {} <= {} % 4", first, second, n[0], n[1], n[2], n[3]);
    ASSERT_EQ(meets(text), first || (!second && n[0] - n[1] * n[2] <= n[3] % 4)) << text;
  }
}

TEST(JtregSuite, ListsAProblemOnlyForItsPlatformsAndItsId) {
  const Sandbox box;
  for (const char* end : {"\n", " \t\r\n", "\r"}) {
    jtreg::ProblemList list;
    const std::vector<std::string> lines = {
        "\xEF\xBB\xBF# a/D.java 1 generic-all", "a/A.java 8000001 windows-all,Linux-all",
        "a/B.java 8000002 macosx-all", "a/C.java#id1 8000003 generic-all", ""};
    jtreg::add_problems(box.write("ProblemList.txt", fmt::format("{}", fmt::join(lines, end))),
                        list);
    EXPECT_EQ(jtreg::problem_of(list, "a/A.java", "id0"), "ProblemList.txt:2 lists it: 8000001");
    EXPECT_EQ(jtreg::problem_of(list, "a/B.java", ""), "");
    EXPECT_EQ(jtreg::problem_of(list, "a/C.java", "id0"), "");
    EXPECT_NE(jtreg::problem_of(list, "a/C.java", "id1"), "");
    EXPECT_EQ(jtreg::problem_of(list, "a/D.java", ""), "");
  }
}

TEST(JtregSuite, ReadsBackAnyProperties) {
  Random random(4);
  for (int round = 0; round < 200; ++round) {
    jtreg::Properties written;
    std::string text = "# key = 1\n";
    for (uint64_t key = 0, keys = random.below(5); key < keys; ++key) {
      text += fmt::format("Key.{}{}", key, std::array{"=", " = ", ": "}.at(random.below(3)));
      std::vector<std::string>& words = written[fmt::format("key.{}", key)];
      for (uint64_t left = random.below(4); left > 0; --left)
        text += words.emplace_back(std::to_string(random.next())) +
                (left > 1 && random.below(2) == 0 ? " \\\r\n  " : " ");
      text += '\n';
    }
    ASSERT_EQ(jtreg::parse_properties(text), written) << text;
  }
}

}  // namespace
}  // namespace deoptcheck::test
