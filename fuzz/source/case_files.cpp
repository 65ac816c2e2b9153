#include "fuzz/source/case_files.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/host/formats/case_reader.h"
#include "support/error.h"
#include "support/hash.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

constexpr size_t kMaxEditedBytes = 16 * kMiB;

// The reader of cases ignores the letter case of keys.
Description with_usual_keys(const Description& object) {
  Description usual = Description::object();
  for (const auto& [given, value] : object.items()) {
    std::string key = lowercase(given);
    for (const char* mixed : {"classPath", "vmOptions", "warmupCalls", "dontInline"}) {
      if (lowercase(mixed) == key) key = mixed;
    }
    usual[key] = value;
  }
  return usual;
}

Description description_of(const Case& source) {
  Description description;
  if (const fs::path file = source.path / "case.json"; fs::exists(file)) {
    const std::string text = decode_text(read_file(file, JsonNode::kMaxBytes), file);
    description = with_usual_keys(Description::parse(text, nullptr, true, true));
    description.erase("$schema");
    if (!source.is_program) {
      for (Description& check : description["checks"]) check = with_usual_keys(check);
    }
  } else {
    description["main"] = source.entry_class;
  }
  description.erase("classPath");
  for (const fs::path& entry : source.class_path) {
    description["classPath"].push_back(fs::absolute(entry).lexically_normal().string());
  }
  return description;
}

// One key a line and one check a line, as in the built-in cases.
std::string text_of(const Description& description) {
  std::vector<std::string> members;
  for (const auto& [key, value] : description.items()) {
    std::string text = value.dump();
    if (key == "checks") {
      std::vector<std::string> checks;
      for (const Description& check : value) checks.push_back(check.dump());
      text = fmt::format("[\n    {}\n  ]", fmt::join(checks, ",\n    "));
    }
    members.push_back(fmt::format(R"(  "{}": {})", key, text));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

}  // namespace

CaseFiles CaseFiles::read(const CaseLocation& location) {
  const Case source = read_case(location);
  CaseFiles files{description_of(source), {}, source.expected_stdout};
  for (const std::vector<fs::path>& layer : source.source_layers) {
    for (const fs::path& file : layer) {
      const fs::path below = file.lexically_relative(source.path / "src");
      std::string text = decode_text(read_file(file, kMaxEditedBytes), file);
      std::erase(text, '\r');
      files.sources[*below.begin() == ".." ? file.filename() : below] = std::move(text);
    }
  }
  return files;
}

void CaseFiles::write(const fs::path& directory) const {
  make_directory(directory);
  fs::remove_all(directory / "src");
  fs::remove(directory / "expected-stdout.txt");
  for (const auto& [name, text] : sources) {
    make_directory((directory / "src" / name).parent_path());
    write_file(directory / "src" / name, text);
  }
  if (expected_stdout) write_file(directory / "expected-stdout.txt", *expected_stdout);
  write_file(directory / "case.json", text_of(description));
}

void CaseFiles::forget_expectations() {
  expected_stdout.reset();
  if (!description.contains("checks")) return;
  for (Description& check : description["checks"]) {
    check.erase("returns");
    check.erase("throws");
  }
}

void CaseFiles::forget_mechanisms() {
  description.erase("proves");
  if (!description.contains("checks")) return;
  for (Description& check : description["checks"]) check.erase("proves");
}

size_t CaseFiles::lines() const {
  size_t count = 0;
  for (const auto& [name, text] : sources) count += std::ranges::count(text, '\n');
  return count;
}

std::string CaseFiles::fingerprint() const {
  Hash hash;
  hash.add(description.dump());
  for (const auto& [name, text] : sources) hash.add(name).add(text);
  return hash.hex();
}

}  // namespace deoptcheck::fuzz
