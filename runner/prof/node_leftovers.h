#pragma once

#include "support/files.h"

namespace deoptcheck::runner::prof {

// `node --perf-prof` writes a jitdump and text logs to its working directory, and cannot be told
// otherwise through NODE_OPTIONS. This moves those of the recorded processes to `directory`.
void collect_node_leftovers(const fs::path& recording, const fs::path& directory);

}  // namespace deoptcheck::runner::prof
