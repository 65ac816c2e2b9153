#pragma once

#include "profile/perf/cursor.h"
#include "profile/perf/metadata.h"

namespace deoptcheck::profile::perf {

// Adds what one of a recording's optional sections says. Unknown sections are ignored.
void read_feature(uint64_t feature, Cursor section, Metadata& metadata);

// The body of one build id record.
void read_build_id(uint16_t misc, Cursor body, Metadata& metadata);

}  // namespace deoptcheck::profile::perf
