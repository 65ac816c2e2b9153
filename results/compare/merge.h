#pragma once

#include <vector>

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

// The report that one run of the whole plan would have given, with the shards' seconds added up.
// Throws InputError unless the files are all the shards of one gate, each of them once.
Report merge_shards(const std::vector<fs::path>& files);

}  // namespace deoptcheck
