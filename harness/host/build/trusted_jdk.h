#pragma once

#include <optional>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// A JDK whose javac compiles cases.
struct TrustedJdk {
  fs::path home;
  int release = 0;
  std::string version;
};

// Throws InputError if the path is no JDK.
TrustedJdk trusted_jdk_at(const fs::path& path);

// The JDK that built this program, or else the one of javac on PATH; then, for cases that need
// them, the system's newer JDKs from oldest to newest.
std::vector<TrustedJdk> default_trusted_jdks();

// The one that the user named, or with an empty path the default ones. Throws InputError.
std::vector<TrustedJdk> trusted_jdks(const fs::path& compile_with);

// As in 17.0.15, or "" if the JDK or JRE does not tell.
std::string version_of_jdk(const fs::path& home);

}  // namespace deoptcheck
