#pragma once

#include <vector>

#include "support/files.h"

namespace deoptcheck::run_test {

struct PlannedTest {
  std::string name;  // in reports: the directory's own, unless two tests share it
  fs::path path;
  fs::path work;  // empty for a temp directory
};

// The directories that a word could stand for. As in ART, 802 stands for 802-deoptimization.
std::vector<fs::path> directories_named(const std::string& word);

// Each test once, in the order given. Throws InputError.
std::vector<PlannedTest> plan_tests(const std::vector<std::string>& words,
                                    const fs::path& output_path);

// Of the tests' files, wherever they lie.
std::string digest_of_tests(const std::vector<PlannedTest>& tests);

}  // namespace deoptcheck::run_test
