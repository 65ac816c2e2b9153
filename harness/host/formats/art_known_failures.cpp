#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "harness/host/formats/art_test.h"

namespace deoptcheck {
namespace {

constexpr size_t kLongestPattern = 1000;

std::vector<JsonNode> one_or_many(const JsonNode* node) {
  if (node == nullptr) return {};
  return node->kind() == JsonNode::Kind::kArray ? node->elements() : std::vector{*node};
}

bool pattern_matches(const JsonNode& pattern, const std::string& test) {
  if (pattern.string().size() > kLongestPattern) {
    pattern.fail(fmt::format("a pattern may have at most {} bytes", kLongestPattern));
  }
  try {
    return std::regex_search(test, std::regex(pattern.string()),
                             std::regex_constants::match_continuous);
  } catch (const std::regex_error&) {
    pattern.fail_expecting("a regular expression");
  }
}

bool names_test(const JsonNode& entry, const std::string& test) {
  bool named = false;
  for (const JsonNode& name : one_or_many(entry.find("tests"))) {
    named |= trim(name.string()) == test;
  }
  for (const JsonNode& pattern : one_or_many(entry.find("test_patterns"))) {
    named |= pattern_matches(pattern, test);
  }
  return named;
}

// As in "jit & debuggable | trace", where & binds tighter.
bool covers_variants(const JsonNode& entry, const std::set<std::string>& variants) {
  const JsonNode* variant = entry.find("variant");
  if (variant == nullptr || trim(variant->string()).empty()) return true;
  return std::ranges::any_of(split(variant->string(), '|'), [&](std::string_view term) {
    return std::ranges::all_of(split(term, '&'), [&](std::string_view name) {
      return variants.contains(lowercase(trim(name)));
    });
  });
}

bool fits_environment(const JsonNode& entry) {
  const JsonNode* variables = entry.find("env_vars");
  if (variables == nullptr) return true;
  if (variables->kind() != JsonNode::Kind::kObject) variables->fail_expecting("an object");
  const std::vector<JsonNode>& pairs = variables->children();
  for (size_t i = 0; i < pairs.size(); i += 2) {
    const char* value = std::getenv(pairs[i].text().c_str());
    if (value == nullptr || pairs[i + 1].string() != value) return false;
  }
  return true;
}

std::string description_of(const JsonNode& entry) {
  std::string text = "knownfailures.json lists it";
  const char* separator = ": ";
  for (const JsonNode& line : one_or_many(entry.find("description"))) {
    text.append(std::exchange(separator, " ")).append(trim(line.string()));
  }
  if (const JsonNode* bug = entry.find("bug")) text += fmt::format(" ({})", bug->text());
  return text;
}

}  // namespace

std::string art_known_failure(const fs::path& file, const std::string& test,
                              const std::set<std::string>& variants) {
  if (!fs::exists(fs::symlink_status(file))) return "";
  std::string reason;
  const JsonNode list = JsonNode::read(file);
  for (const JsonNode& entry : list.elements()) {
    entry.allow_keys(
        {"tests", "test_patterns", "variant", "description", "bug", "env_vars", "zipapex"});
    const JsonNode* zipapex = entry.find("zipapex");
    const bool is_for_zipapex = zipapex != nullptr && zipapex->text() == "true";
    if (names_test(entry, test) && covers_variants(entry, variants) && fits_environment(entry) &&
        !is_for_zipapex && reason.empty()) {
      reason = description_of(entry);
    }
  }
  return reason;
}

}  // namespace deoptcheck
