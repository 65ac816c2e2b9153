#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

struct CaseLocation {
  std::string name;
  fs::path path;             // a case's directory, or a .java, .class or .jar file
  std::string problem = {};  // why the path gives no case; it becomes an error among the results
};

// The cases at or below each path, in a fixed order and with distinct names.
std::vector<CaseLocation> find_cases(const std::vector<fs::path>& paths);

// The default gate: all of the built-in cases but those in open-bugs/.
std::vector<CaseLocation> find_builtin_cases(const fs::path& root);

// Sorted, without hidden files. With no extensions, every file. Empty if there is no directory.
std::vector<fs::path> files_below(const fs::path& directory,
                                  std::initializer_list<std::string_view> extensions);

}  // namespace deoptcheck
