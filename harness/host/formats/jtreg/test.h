#pragma once

#include "harness/host/formats/jtreg/description.h"
#include "harness/host/formats/jtreg/suite.h"

namespace deoptcheck {
struct Case;
}  // namespace deoptcheck

namespace deoptcheck::jtreg {

// One description, with what its suite adds to it. All paths are absolute.
struct Test {
  fs::path file;
  fs::path root;  // without a TEST.ROOT, the file's own directory
  Description description;
  std::vector<fs::path> libraries = {};  // directories of sources, and jars
  std::vector<std::string> modules = {};
  bool enables_preview = false;
  bool is_for_framework = false;  // its directory is one of TestNG's or JUnit's tests

  // As jtreg and problem lists name it, but for the id.
  std::string path_in_suite() const { return file.lexically_relative(root); }
};

// The two halves of its CaseFormat.
bool is_test_file(const fs::path& path);
void read_test_file(Case& read, bool for_art);

// Whether it is there only for the tests beside it, or for those of its suite.
bool is_helper_file(const fs::path& path);

// Whether jtreg judges the test by it. The others build the test, or put files in its way.
bool is_judged(const Action& action);

// As in "main Flags", or "id1: main Flags #2".
std::string check_name(const Test& test, const Action& action);

}  // namespace deoptcheck::jtreg
