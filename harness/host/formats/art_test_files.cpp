// Which files of a test's directory are understood.

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/host/formats/art_scripts.h"
#include "harness/host/formats/art_test.h"
#include "harness/host/formats/folders.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

constexpr auto kBuiltOrRun = std::to_array<std::string_view>({"src",
                                                              "src2",
                                                              "src-art",
                                                              "src-multidex",
                                                              "src-ex",
                                                              "src-ex2",
                                                              "src-aotex",
                                                              "src-bcpex",
                                                              "smali",
                                                              "smali-multidex",
                                                              "smali-ex",
                                                              "jasmin",
                                                              "jasmin-multidex",
                                                              "classes",
                                                              "classes.dex",
                                                              "classes.dm",
                                                              "build.py",
                                                              "run.py",
                                                              "test-metadata.json",
                                                              "hiddenapi-flags.csv",
                                                              "profile",
                                                              "res"});

// They are for readers, for other builds of the test, or what an editor has left.
constexpr auto kAsideEndings = std::to_array<std::string_view>(
    {".txt", ".md", ".bp", ".mk", ".cc", ".c", ".h", "~", ".orig", ".bak"});
constexpr auto kAsideNames = std::to_array<std::string_view>(
    {"README", "OWNERS", "NOTICE", "LICENSE", "TEST_MAPPING", "lint-baseline.xml"});

bool is_known_entry(const std::string& name, const std::string& test) {
  const auto is_ending = [&](std::string_view ending) { return name.ends_with(ending); };
  return std::ranges::count(kBuiltOrRun, name) + std::ranges::count(kAsideNames, name) +
                 std::ranges::count(kShellScriptsOfTests, name) >
             0 ||
         std::ranges::any_of(kAsideEndings, is_ending) || name == test + ".jar";
}

// Where it is not a part of a longer name.
bool text_names(std::string_view text, std::string_view name) {
  const auto is_of_name = [&](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 ||
                                text[at] == '_' || text[at] == '-');
  };
  for (size_t at = 0; (at = text.find(name, at)) != std::string_view::npos; ++at) {
    if (!is_of_name(at - 1) && !is_of_name(at + name.size())) return true;
  }
  return false;
}

// A key that is not one of those known, or "".
std::string other_key(const JsonNode& object, std::initializer_list<std::string_view> known) {
  if (object.kind() != JsonNode::Kind::kObject) object.fail_expecting("an object");
  for (size_t i = 0; i < object.children().size(); i += 2) {
    const std::string& key = object.children()[i].text();
    if (std::ranges::count(known, lowercase(key)) == 0) return key;
  }
  object.allow_keys(known);
  return "";
}

// What is not understood in them, or "".
std::string take_build_parameters(const JsonNode& build, bool for_art, Case& read) {
  if (std::string key = other_key(build, {"jvm-supported", "experimental"}); !key.empty())
    return key;
  if (const JsonNode* feature = build.find("experimental")) {
    const int level = api_level_named(lowercase(trim(feature->string())));
    if (level == 0) return "experimental: " + feature->string();
    read.api_level = std::max(read.api_level, level);
  }
  if (const JsonNode* supported = build.find("jvm-supported")) {
    const std::string answer = lowercase(trim(supported->text()));
    if (answer != "true" && answer != "false") supported->fail_expecting("true or false");
    if (answer == "false" && !for_art)
      read.unsupported = "its test-metadata.json says that it is not for a JVM";
  }
  return "";
}

}  // namespace

// What another file of the test names is the test's own business: a generator, or its data.
std::string unknown_entry_of(const fs::path& test) {
  std::vector<std::string> unknown;
  for (const fs::path& entry : visible_entries(test)) {
    if (!is_known_entry(entry.filename(), art_test_name(test))) unknown.push_back(entry.filename());
  }
  if (unknown.empty()) return "";
  for (const fs::path& file : files_below(test, {})) {
    const std::string holder = *file.lexically_relative(test).begin();
    const std::string text = read_file(file, kMaxTestFileBytes);
    std::erase_if(
        unknown, [&](const std::string& name) { return name != holder && text_names(text, name); });
    if (unknown.empty()) return "";
  }
  return fmt::format("it has {}, which is not understood and which none of its files names",
                     unknown.front());
}

void read_test_metadata(Case& read, bool for_art) {
  const fs::path file = read.path / "test-metadata.json";
  if (!has_entry(file)) return;
  const JsonNode metadata = JsonNode::read(file);
  // The last two only tell Android's build in which suites to list the test.
  std::string unknown = other_key(metadata, {"build-param", "run-param", "test_suites"});
  if (const JsonNode* run = metadata.find("run-param"); run != nullptr && unknown.empty())
    unknown = other_key(*run, {"default-run"});
  if (const JsonNode* build = metadata.find("build-param"); build != nullptr && unknown.empty())
    unknown = take_build_parameters(*build, for_art, read);
  if (unknown.empty()) return;
  read.unsupported = fmt::format("its test-metadata.json has {}, which is not understood", unknown);
}

int api_level_named(const std::string& name) {
  for (const auto& [feature, level] : {std::pair{"default-methods", 24},
                                       {"parameter-annotations", 25},
                                       {"agents", 26},
                                       {"method-handles", 26},
                                       {"var-handles", 28},
                                       {"const-method-type", 28}}) {
    if (name == feature) return level;
  }
  return 0;
}

}  // namespace deoptcheck
