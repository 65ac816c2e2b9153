#pragma once

#include "profile/export/sink.h"
#include "profile/trace/trace_calls.h"

namespace deoptcheck::profile {

// Every call, in the JSON trace event format that Perfetto and Chrome open. Deoptimizations are
// instant events.
void write_chrome_trace(const TraceCalls& calls, const Sink& out);

}  // namespace deoptcheck::profile
