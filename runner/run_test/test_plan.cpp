#include "runner/run_test/test_plan.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/host/formats/folders.h"
#include "support/error.h"
#include "support/hash.h"

namespace deoptcheck::run_test {

std::vector<fs::path> directories_named(const std::string& word) {
  if (word.empty()) return {};
  const fs::path path = fs::absolute(word == "-" ? "." : word);
  std::error_code none;
  if (fs::is_directory(path, none)) return {(path / "").lexically_normal().parent_path()};
  std::vector<fs::path> found;
  for (const auto& entry : fs::directory_iterator(path.parent_path(), none)) {
    const std::string name = entry.path().filename();
    if (entry.is_directory(none) && name.starts_with(path.filename().string() + '-')) {
      found.push_back(entry.path().lexically_normal());
    }
  }
  return found;
}

std::vector<PlannedTest> plan_tests(const std::vector<std::string>& words,
                                    const fs::path& output_path) {
  std::vector<PlannedTest> tests;
  std::set<fs::path> seen;
  std::map<std::string, int> uses;
  for (const std::string& word : words) {
    const std::vector<fs::path> found = directories_named(word);
    if (found.size() != 1) {
      throw InputError(word + (found.empty() ? ": no such test directory"
                                             : ": several test directories start with that"));
    }
    if (!seen.insert(found.front()).second) continue;
    tests.push_back({found.front().filename(), found.front(), output_path});
    ++uses[tests.back().name];
  }
  for (PlannedTest& test : tests) {
    if (words.size() > 1 && !output_path.empty()) test.work /= test.name;
    if (uses[test.name] == 1) continue;
    if (!output_path.empty()) {
      throw InputError(fmt::format("--output-path: two tests are named {}, and would share {}",
                                   test.name, test.work.string()));
    }
    test.name = test.path;
  }
  return tests;
}

std::string digest_of_tests(const std::vector<PlannedTest>& tests) {
  Hash digest;
  for (const PlannedTest& test : tests) {
    try {
      for (const fs::path& file : files_below(test.path, {})) {
        digest.add(file.lexically_relative(test.path).string()).add(digest_of_file(file));
      }
    } catch (const InputError&) {
      // The test is an error among the results.
    }
  }
  return digest.hex();
}

}  // namespace deoptcheck::run_test
