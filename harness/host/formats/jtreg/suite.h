#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/files.h"

// The files around a test. Each function throws InputError.
namespace deoptcheck::jtreg {

// The nearest directory at or above the path that has a TEST.ROOT. Empty if there is none.
fs::path find_root(const fs::path& path);

// A TEST.ROOT or TEST.properties: each value, split at its blanks. Empty if there is no such file.
using Properties = std::map<std::string, std::vector<std::string>>;
Properties read_properties(const fs::path& file);
Properties parse_properties(std::string_view text);

// Those of the TEST.ROOT, replaced by those of each TEST.properties on the way to the directory.
// A path that does not start with a slash is made absolute.
Properties properties_for(const fs::path& root, const fs::path& directory);

struct Problem {
  std::string platforms;  // as in linux-all,generic-x64
  std::string account;    // as in "ProblemList.txt:12 lists it: 8029528"
};
// By the test's path in its suite, which may end with #ID.
using ProblemList = std::multimap<std::string, Problem>;
void add_problems(const fs::path& file, ProblemList& list);

// Why the test is not to run on this machine, or "".
std::string problem_of(const ProblemList& list, const std::string& test, const std::string& id);

// This machine's processor, as in x64 or aarch64.
std::string simple_arch();

}  // namespace deoptcheck::jtreg
