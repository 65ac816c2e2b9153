#include <sys/stat.h>

#include <bit>
#include <cmath>
#include <set>

#include "harness/host/formats/case_reader.h"
#include "harness/host/formats/value_reader.h"
#include "harness/host/target/vm_install.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

using ::testing::ElementsAre;

std::string json_error(std::string_view text) {
  return error_of([&] { JsonNode::parse(text, "f.json"); });
}

std::string canonical(std::string_view json, std::string_view type) {
  return canonical_text(read_result(JsonNode::parse(json, "f.json"), type));
}

Value random_value(Random& random, const std::string& type) {
  Value value{type};
  const uint64_t bits = random.next();
  if (type.size() > 1 && random.below(8) == 0) return {};
  if (type[0] == '[') {
    value.elements.resize(random.below(4));
    for (Value& element : value.elements) element = random_value(random, type.substr(1));
  } else if (type == kStringType) {
    value.text.resize(random.below(5));
    for (char16_t& unit : value.text) unit = random.below(random.below(2) == 0 ? 128 : 65536);
  } else {
    const std::map<char, int64_t> narrowed = {
        {'Z', bits & 1},      {'B', static_cast<int8_t>(bits)},  {'S', static_cast<int16_t>(bits)},
        {'C', bits & 0xFFFF}, {'I', static_cast<int32_t>(bits)}, {'F', bits & 0xFF7FFFFF},
        {'J', bits},          {'D', bits & 0xFFEFFFFFFFFFFFFF}};
    value.bits = narrowed.at(type[0]);
  }
  return value;
}

Case case_from(const Sandbox& sandbox, std::string_view json) {
  sandbox.write("c/src/A.java", "");
  sandbox.write("c/case.json", json);
  return read_case({"c", sandbox / "c"});
}

std::string case_error(std::string_view json) {
  const Sandbox sandbox;
  return error_of([&] { case_from(sandbox, json); });
}

TEST(JsonTree, ErrorsNameTheLineAndColumn) {
  EXPECT_THAT(json_error("{\n  \"a\": 1,\n}"), HasSubstr("f.json:3:1: bad JSON"));
  EXPECT_THAT(json_error(""), HasSubstr("f.json:1:1: bad JSON"));
  EXPECT_THAT(json_error(std::string_view("1\0 2", 4)), HasSubstr("f.json:1:2: a NUL"));
  EXPECT_THAT(json_error(std::string(100000, '[')), HasSubstr("nested deeper than 300"));
}

TEST(JsonTree, KnowsWhereEachValueIsPastCommentsAndMarks) {
  const JsonNode root =
      JsonNode::parse("\xEF\xBB\xBF[1,/* ] */ \"é\", // x\r\n  -2.50e1/**/,{}]", "f");
  const std::vector<JsonNode>& elements = root.elements();
  EXPECT_EQ(elements[1].place(), "f:1:12");
  EXPECT_EQ(elements[2].place(), "f:2:3");
  EXPECT_EQ(elements[2].text(), "-2.50e1");
  EXPECT_EQ(elements[3].place(), "f:2:15");
}

TEST(JsonTree, DamagedTextIsReadOrRefusedWithAPlace) {
  const std::string clean = R"({"a": [1, -2.5e3, "x\n", null], /* c */ "b": {"c": true}} // end)";
  Random random(4);
  for (int i = 0; i < 3000; ++i) {
    std::string text = clean.substr(0, clean.size() - random.below(3) * random.below(20));
    text[random.below(text.size())] = "/*\"\\{}[],:0e-\n\xff"[random.below(15)];
    const std::string error = json_error(text);
    ASSERT_TRUE(error == "(no error)" || error.starts_with("f.json:")) << text << error;
  }
}

TEST(Values, AnyValueReadsBackFromItsCanonicalText) {
  Random random(5);
  for (int i = 0; i < 3000; ++i) {
    const uint64_t pick = random.below(9);
    const std::string type =
        std::string(random.below(3), '[') +
        (pick == 8 ? std::string(kStringType) : std::string(1, "ZBSCIJFD"[pick]));
    const Value value = random_value(random, type);
    const std::string text = canonical_text(value);
    ASSERT_EQ(read_argument(JsonNode::parse(text, "f"), type), value) << type << ' ' << text;
  }
}

TEST(Values, CompareByBitsButAllNansAreAlike) {
  EXPECT_NE(canonical("0", "D"), canonical("-0", "D"));
  EXPECT_EQ(canonical("1", "D"), canonical("1.0", "D"));
  EXPECT_EQ(canonical_text({"F", 0x7FC00001}), canonical("\"NaN\"", "F"));
  EXPECT_EQ(canonical("9007199254740993", "J"), "9007199254740993");
  // Through a double, this would round to the float below.
  EXPECT_EQ(canonical("1.00000005960464477540", "F"), "1.0000001");
}

TEST(Values, OfTheWrongTypeOrRangeAreRefused) {
  for (const auto& [json, type] : {std::pair{"128", "B"},
                                   {"1.5", "I"},
                                   {"\"1\"", "I"},
                                   {"null", "J"},
                                   {"1", "Z"},
                                   {"9223372036854775808", "J"},
                                   {"\"ab\"", "C"},
                                   {"1e39", "F"},
                                   {"[1]", "I"},
                                   {"1", "V"}}) {
    EXPECT_THAT(error_of([json = json, type = type] { canonical(json, type); }),
                HasSubstr("f.json:1:1: "))
        << json << " as " << type;
  }
}

TEST(CaseReader, AnUnknownKeySuggestsTheNearest) {
  EXPECT_THAT(case_error("{\"class\": \"A\",\n \"checks\": [{\"method\": \"f\", \"retruns\": 1}]}"),
              HasSubstr(R"(case.json:2:29: unknown key "retruns"; did you mean "returns"?)"));
}

TEST(CaseReader, RefusesWhatWouldTestLessThanItSeemsTo) {
  const auto check_error = [](const std::string& members) {
    return case_error(R"({"class": "A", "checks": [{"method": "f", )" + members + "}]}");
  };
  EXPECT_THAT(case_error(R"({"class": "A", "checks": []})"), HasSubstr("no checks"));
  EXPECT_THAT(case_error(R"({"main": "A", "checks": []})"), HasSubstr(R"("main" replaces)"));
  EXPECT_THAT(check_error(R"("returns": 1, "Returns": 2)"), HasSubstr("given twice"));
  EXPECT_THAT(check_error(R"("returns": 1, "throws": "E")"), HasSubstr("not both"));
  EXPECT_THAT(check_error(R"("tiers": ["c2"])"), HasSubstr("expected one of interpreter"));
}

TEST(CaseReader, IgnoresLetterCaseInKeywords) {
  const Sandbox sandbox;
  const Case read = case_from(
      sandbox,
      R"({"Class": "A", "CHECKS": [{"method": "f"}], "tiers": ["OSR"], "requires": {"vm": "HotSpot"}})");
  EXPECT_EQ(read.checks.at(0).tuning.tiers, std::vector{Tier::kOsr});
  EXPECT_EQ(read.requirements.vm, "hotspot");
}

// A case that cannot be read is marked with "!".
std::vector<std::string> names_found(const std::vector<fs::path>& paths) {
  std::vector<std::string> names;
  for (const CaseLocation& found : find_cases(paths)) {
    names.push_back(found.name + (error_of([&] { read_case(found); }) == "(no error)" ? "" : "!"));
  }
  return names;
}

void write_case(const Sandbox& sandbox, const fs::path& name, const std::string& keys = "") {
  sandbox.write(name / "case.json", R"({"main": "A")" + keys + "}");
  sandbox.write(name / "src/A.java", "");
}

TEST(Discovery, NamesCasesByTheirPathBelowTheOneGiven) {
  const Sandbox sandbox;
  write_case(sandbox, "all/g/one");
  sandbox.write("all/two/src/Main.java", "");
  sandbox.write("all/NoMain.java", "");
  sandbox.write("all/.parked/Old.java", "");
  fs::create_directory_symlink(sandbox / "all", sandbox / "all/g/loop");
  EXPECT_THAT(names_found({sandbox / "all", sandbox / "all/two/"}),
              ElementsAre("NoMain", "g/one", "two"));
  EXPECT_THAT(names_found({sandbox / "all/g/one/"}), ElementsAre("one"));
}

TEST(Discovery, FindsCasesWithinACaseButLeavesItsDataAlone) {
  const Sandbox sandbox;
  write_case(sandbox, "all/outer");
  write_case(sandbox, "all/outer/more/inner");
  write_case(sandbox, "elsewhere/other");
  for (const char* file : {"Stray.java", "plugin.jar", "jtreg/Test.java", "lib/src/Lib.java"}) {
    sandbox.write(fs::path("all/outer") / file, "");
  }
  fs::create_directory_symlink(sandbox / "elsewhere", sandbox / "all/outer/up");
  EXPECT_THAT(names_found({sandbox / "all"}),
              ElementsAre("outer", "outer/Stray", "outer/more/inner"));
  EXPECT_THAT(names_found({sandbox / "all/outer"}), ElementsAre("outer", "Stray", "more/inner"));
  EXPECT_THAT(names_found({sandbox / "all/outer/case.json"}), ElementsAre("outer"));
}

TEST(Discovery, CompiledProgramsAreFoundButNotLibraries) {
  const Sandbox sandbox;
  const std::string has_main("..\1\0\4main..", 11);
  write_case(sandbox, "all/user", R"(, "classPath": ["../lib/used.jar", "../classes/"])");
  sandbox.write("all/lib/used.jar", "");
  sandbox.write("all/classes/p/Tool.class", has_main);
  sandbox.write("all/app.jar", "");
  sandbox.write("all/Compiled.class", has_main);
  sandbox.write("all/Compiled$1.class", "");
  sandbox.write("all/Source.class", has_main);
  sandbox.write("all/Source.java", "");
  EXPECT_THAT(names_found({sandbox / "all"}), ElementsAre("Compiled", "Source", "app", "user"));
  EXPECT_THAT(names_found({sandbox / "all", sandbox / "all/lib/used.jar"}),
              ::testing::Contains("lib/used"));
}

TEST(Discovery, WhatMightHaveHeldACaseIsAnError) {
  const Sandbox sandbox;
  write_case(sandbox, "all/holed");
  fs::create_symlink("gone", sandbox / "all/holed/src/package");
  fs::create_symlink("gone", sandbox / "all/dead");
  fs::create_symlink("ring", sandbox / "all/ring");
  sandbox.write("all/capital/Case.json", "");
  sandbox.write("all/capital/src/Main.java", "");
  sandbox.write("all/empty-test/info.txt", "");
  sandbox.write("all/empty-test/expected.txt", "");
  sandbox.write("all/project/src/A.java", "");
  write_case(sandbox, "all/project/cases/sound");
  EXPECT_THAT(names_found({sandbox / "all"}),
              ElementsAre("capital!", "dead!", "empty-test", "holed!", "project!",
                          "project/cases/sound", "ring!"));
}

TEST(Discovery, AnUnreadableFolderIsAnError) {
  if (::geteuid() == 0) GTEST_SKIP() << "root can read every folder";
  const Sandbox sandbox;
  write_case(sandbox, "all/locked/case");
  fs::permissions(sandbox / "all/locked", fs::perms::none);
  EXPECT_THAT(find_cases({sandbox / "all"}).at(0).problem, HasSubstr("Permission denied"));
}

TEST(Discovery, FindsEveryCaseOfAnyTreeOnce) {
  Random random(6);
  for (int round = 0; round < 20; ++round) {
    const Sandbox sandbox;
    std::set<std::string> written;
    for (int i = 0; i < 8; ++i) {
      fs::path name;
      for (auto depth = 1 + random.below(3); depth > 0; --depth) {
        name /= std::string(1, "abc"[random.below(3)]);
      }
      const auto file = std::array{"case.json", "src/Main.java", "info.txt"}[random.below(3)];
      sandbox.write(name / file, "");
      sandbox.write(name / "src/A.java", "");
      written.insert(name);
    }
    std::vector<std::string> found;
    for (const CaseLocation& one : find_cases({sandbox.path()})) found.push_back(one.name);
    EXPECT_THAT(found, ::testing::UnorderedElementsAreArray(written));
  }
}

TEST(CaseReader, RefusesAPipeOrADeviceAtOnce) {
  for (const char* name : {"case.json", "src/A.java", "src/Other.java", "expected-stdout.txt",
                           "expected-stderr.txt", "Loose.java", "../loose.jar", "../Loose.class"}) {
    for (const bool is_pipe : {true, false}) {
      const Sandbox sandbox;
      write_case(sandbox, "all/c");
      const fs::path file = (sandbox / "all/c" / name).lexically_normal();
      fs::remove(file);
      if (is_pipe) ::mkfifo(file.c_str(), 0600);
      if (!is_pipe) fs::create_symlink("/dev/zero", file);
      const auto read_all = [&] {
        for (const CaseLocation& found : find_cases({sandbox / "all"})) read_case(found);
      };
      EXPECT_THAT(error_of(read_all), HasSubstr(file.string() + ": cannot read"));
    }
  }
}

TEST(CaseReader, SaysWhichFileHoldsAProgramsOutput) {
  const Sandbox sandbox;
  sandbox.write("t/src/Main.java", "class Main {}");
  sandbox.write("t/expected-stderr.txt", "\xEF\xBB\xBFwarning\n");
  const auto read = [&] { return read_case({"t", sandbox / "t"}); };
  EXPECT_EQ(read().expected_stderr, "warning\n");
  EXPECT_EQ(read().expected_stdout_file, sandbox / "t/expected-stdout.txt");

  sandbox.write("t/info.txt", "");
  EXPECT_EQ(read().expected_stdout_file, sandbox / "t/expected-stdout.txt");
  const fs::path merged = sandbox.write("t/expected.txt", "both\n");
  EXPECT_EQ(read().expected_stdout, "both\n");
  EXPECT_EQ(read().expected_stdout_file, merged);
  sandbox.write("t/src/Main.java", "class Main { Object o = System.err; }");
  EXPECT_EQ(read().expected_stdout, std::nullopt);
  EXPECT_EQ(read().expected_stdout_file, "");
}

TEST(Discovery, APathWithoutACaseIsAnErrorAndNotAGap) {
  const Sandbox sandbox;
  EXPECT_THAT(find_cases({sandbox.path()}).at(0).problem, HasSubstr("no case is there"));
  EXPECT_THAT(find_cases({sandbox / "missing"}).at(0).problem, HasSubstr("No such file"));
  sandbox.write("c/src/A.java", "");
  EXPECT_THAT(error_of([&] { read_case(find_cases({sandbox.path()}).at(0)); }),
              HasSubstr("neither case.json nor src/Main.java"));
}

TEST(VmInstall, IsFoundInEachLayoutAndNotThroughALinkOutOfIt) {
  const Sandbox sandbox;
  const fs::path old = sandbox.write("8/jre/lib/amd64/server/libjvm.so", "");
  const fs::path conda = sandbox.write("conda/lib/jvm/lib/server/libjvm.so", "");
  const fs::path patched = sandbox.write("patched/lib/server/libjvm.so", "");
  const fs::path zero = sandbox.write("patched/lib/zero/libjvm.so", "");
  fs::create_directories(sandbox / "patched/bin");
  fs::create_symlink(sandbox.write("8/bin/java", ""), sandbox / "patched/bin/java");
  EXPECT_EQ(locate_vm(sandbox / "8/bin/java").library, old);
  EXPECT_EQ(locate_vm(sandbox / "conda").library, conda);
  EXPECT_EQ(locate_vm(sandbox / "patched/bin/java").library, patched);
  EXPECT_EQ(locate_vm(sandbox / "patched", "zero").library, zero);
  EXPECT_THAT(error_of([&] { locate_vm(sandbox / "8/bin"); }), HasSubstr("not a Java VM"));
}

}  // namespace
}  // namespace deoptcheck::test
