#pragma once

#include "support/files.h"

namespace deoptcheck::runner::prof {

// node writes its perf map to /tmp, and its jitdump and text logs to its working directory. It
// cannot be told otherwise through NODE_OPTIONS, so this moves those of the recorded processes
// afterwards.
void collect_node_leftovers(const fs::path& recording, const fs::path& directory);

}  // namespace deoptcheck::runner::prof
