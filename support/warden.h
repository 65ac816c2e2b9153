#pragma once

// Children that end with this process, even if it is killed. A shell in a process group of its own
// holds their list, for as long as there are any.

#include "support/process.h"

namespace deoptcheck {

// Throws InputError.
pid_t spawn_watched(const Command& command);

// To be called before the child is reaped, when its id may go to another process.
void stop_watching(pid_t child);

// For a child that shares our process group, which therefore cannot be killed as one.
void kill_with_descendants(pid_t child);

}  // namespace deoptcheck
