#pragma once

#include "profile/trace/input_file.h"
#include "profile/trace/trace_event.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

// How the part of a trace after its binary header ended.
enum class BodyEnd : uint8_t { kEndOfFile, kCutShort, kSummary };

// The fixed-size records of versions 1 to 3, and the definitions between them in a streaming trace.
// At kSummary, the input is at the start of the text part.
BodyEnd read_records(InputFile& input, size_t record_size, TraceInfo& info, EventBatcher& events);

// The size of the records in a streaming trace of version 2. The header says 10, but Android 6 to
// 13 write 14, so this goes by which size makes sense of the first records.
size_t streaming_v2_record_size(InputFile& input);

}  // namespace deoptcheck::profile
