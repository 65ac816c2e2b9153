#pragma once

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

constexpr int kResultsFormat = 1;

void write_json_report(const Report& report, const fs::path& path);

}  // namespace deoptcheck
