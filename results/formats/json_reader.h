#pragma once

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

// The file may have any length, but no one result, nor all that is not a result, may exceed this.
constexpr size_t kMaxResultBytes = 64 * kMiB;
constexpr int kMaxResultsDepth = 320;

// Reads what write_json_report() wrote, however it has been laid out since, holding one result in
// memory at a time. Throws InputError.
Report read_json_report(const fs::path& path);

}  // namespace deoptcheck
