#pragma once

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

// An unfinished gate has one more test, with an error, so that no CI page shows it as green.
void write_junit_report(const Report& report, const fs::path& path);

}  // namespace deoptcheck
