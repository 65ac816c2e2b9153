#pragma once

// A test directory as ART's run-test takes it.

#include <set>

#include "harness/host/formats/build_error.h"
#include "harness/host/formats/case.h"

namespace deoptcheck {

constexpr size_t kMaxTestFileBytes = 64 * kMiB;

bool is_art_test(const fs::path& path);
void read_art_test(Case& read, bool for_art);

// The part of that which run-test needs: the sources, and whether the VM can be given them.
void read_art_sources(Case& read, bool for_art);

// The reason to skip the test for an entry of its directory that is not understood, or "".
std::string unknown_entry_of(const fs::path& test);

// Takes what test-metadata.json says, where there is one. Throws InputError.
void read_test_metadata(Case& read, bool for_art);

// As in "var-handles". 0 for a name that is not known.
int api_level_named(const std::string& name);

// Why the knownfailures.json lists the test for a run with these variants, or "" if it does not or
// there is no such file. Throws InputError.
std::string art_known_failure(const fs::path& file, const std::string& test,
                              const std::set<std::string>& variants);

// A directory's own name, however its path is spelled.
std::string art_test_name(const fs::path& directory);
// The file that is beside the test's directory.
fs::path art_known_failures_of(const fs::path& directory);

}  // namespace deoptcheck
