#pragma once

#include "profile/trace/record_reader.h"

namespace deoptcheck::profile {

// The packets of versions 4 and 5, as Android 16 writes them. At kSummary, the input is at the
// start of the text part.
BodyEnd read_packets(InputFile& input, TraceInfo& info, EventBatcher& events);

}  // namespace deoptcheck::profile
