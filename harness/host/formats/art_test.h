#pragma once

// A test directory as ART's run-test takes it.

#include <set>

#include "harness/host/formats/build_error.h"
#include "harness/host/formats/case.h"

namespace deoptcheck {

bool is_art_test(const fs::path& path);
void read_art_test(Case& read, bool for_art);

// The part of that which run-test needs: the sources, and whether the VM can be given them.
void read_art_sources(Case& read, bool for_art);

// If a compiler's error means that the test needs Android's library, the reason to skip it.
std::string need_of_libcore(const Case& source, const BuildError& error);

// Why the knownfailures.json lists the test for a run with these variants, or "" if it does not or
// there is no such file. Throws InputError.
std::string art_known_failure(const fs::path& file, const std::string& test,
                              const std::set<std::string>& variants);

// A directory's own name, however its path is spelled.
std::string art_test_name(const fs::path& directory);
// The file that is beside the test's directory.
fs::path art_known_failures_of(const fs::path& directory);

}  // namespace deoptcheck
