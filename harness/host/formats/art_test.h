#pragma once

// A test directory as ART's run-test takes it.

#include <set>

#include "harness/host/formats/case.h"

namespace deoptcheck {

// It has info.txt and no case.json.
bool is_art_test_directory(const fs::path& directory);

// Sets the sources of a case whose path is such a directory, and says if its VM cannot build them.
void read_art_sources(Case& read, bool for_art);

// What the gate takes from the directory besides: arguments, options and the expected output.
void read_art_expectations(Case& read, bool for_art);

// If a compiler's error means that the test needs Android's library, the reason to skip it.
std::string need_of_libcore(const Case& source, std::string_view error);

// Why the knownfailures.json lists the test for a run with these variants, or "" if it does not or
// there is no such file. Throws InputError.
std::string art_known_failure(const fs::path& file, const std::string& test,
                              const std::set<std::string>& variants);

// A directory's own name, however its path is spelled.
std::string art_test_name(const fs::path& directory);
// The file that is beside the test's directory.
fs::path art_known_failures_of(const fs::path& directory);

}  // namespace deoptcheck
