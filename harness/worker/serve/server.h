#pragma once

#include "harness/worker/serve/link.h"

namespace deoptcheck {

// Starts the VM on this thread and makes the runs that come over the link. Ends the process.
[[noreturn]] void serve(Link& link, const Start& start);

}  // namespace deoptcheck
