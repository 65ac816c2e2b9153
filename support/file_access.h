#pragma once

#include "support/files.h"

namespace deoptcheck {

// Gives a file the owner, mode and access list of the one that it is to replace, if there is one.
// Errors are ignored, since file systems such as FAT have neither owners nor modes.
void copy_access(const fs::path& from, const Fd& to);

}  // namespace deoptcheck
