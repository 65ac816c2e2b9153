#pragma once

#include "profile/perf/cursor.h"
#include "profile/perf/metadata.h"

namespace deoptcheck::profile::perf {

// simpleperf's "file" section, and "file2", which replaces it in newer versions.
void read_packed_device_files(Cursor section, Metadata& metadata);
void read_protobuf_device_files(Cursor section, Metadata& metadata);

}  // namespace deoptcheck::profile::perf
