#pragma once

// A directory with case.json and src/.

#include "harness/host/formats/case.h"

namespace deoptcheck {

bool is_described_case(const fs::path& path);
void read_described_case(Case& read, bool for_art);

}  // namespace deoptcheck
