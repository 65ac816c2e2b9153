#pragma once

#include <string>
#include <vector>

#include "results/model/result.h"
#include "support/files.h"

namespace deoptcheck {

// The path of a deoptimization's source file below a source root, as in "com/acme/Graph.java".
std::string source_path_of(const Deopt& deopt);

// The lines of that file in a case. Empty if the case has no such file, or no way to tell which.
std::vector<std::string> read_case_source(const fs::path& case_path, const std::string& source);

}  // namespace deoptcheck
