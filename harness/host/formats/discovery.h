#pragma once

#include <string>
#include <vector>

#include "harness/host/formats/folders.h"

namespace deoptcheck {

struct CaseLocation {
  std::string name;
  fs::path path;             // a case's directory, or a .java, .class or .jar file
  std::string problem = {};  // why the path gives no case; it becomes an error among the results
};

// The cases at or below each path, in a fixed order and with distinct names. Whatever might have
// held a case and cannot be read is among them, with its problem.
std::vector<CaseLocation> find_cases(const std::vector<fs::path>& paths);

// The default gate: all of the built-in cases but those in open-bugs/.
std::vector<CaseLocation> find_builtin_cases(const fs::path& root);

}  // namespace deoptcheck
