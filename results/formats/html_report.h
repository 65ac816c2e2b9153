#pragma once

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck {

// One page that needs no other file. It holds the cases' sources, if they are still where they
// were.
void write_html_report(const Report& report, const fs::path& path);

}  // namespace deoptcheck
