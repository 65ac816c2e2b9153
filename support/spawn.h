#pragma once

#include "support/process.h"

namespace deoptcheck {

// Starts a process that nothing watches or reaps, and that may outlive this one. Most callers want
// ChildProcess. Throws InputError.
pid_t spawn(const Command& command);

}  // namespace deoptcheck
