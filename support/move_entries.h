#pragma once

#include "support/files.h"

namespace deoptcheck {

// Moves all that a directory of drafts holds into another of the same file system. The entry named
// `last`, by which readers know the set, comes last. A file keeps the access of the one that
// it replaces. Throws InputError.
void move_entries(const fs::path& from, const fs::path& to, const fs::path& last);

}  // namespace deoptcheck
