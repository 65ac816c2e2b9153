#include <bit>
#include <cmath>

#include "harness/host/formats/case_reader.h"
#include "harness/host/formats/value_reader.h"
#include "harness/host/target/vm_install.h"
#include "support/random.h"
#include "testing/testing.h"

namespace deoptcheck::test {
namespace {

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

TEST(Discovery, NamesCasesByTheirPathBelowTheOneGiven) {
  const Sandbox sandbox;
  sandbox.write("all/g/one/case.json", "");
  sandbox.write("all/two/src/Main.java", "");
  sandbox.write("all/Loose.java", "static void main");
  sandbox.write("all/Helper.java", "");
  fs::create_directory_symlink(sandbox / "all", sandbox / "all/g/loop");
  std::vector<std::string> names;
  for (const CaseLocation& found : find_cases({sandbox / "all", sandbox / "all/two/"})) {
    names.push_back(found.name + found.problem);
  }
  EXPECT_THAT(names, ::testing::ElementsAre("Loose", "g/one", "two"));
  EXPECT_EQ(find_cases({sandbox / "all/g/one/"}).at(0).name, "one");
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
