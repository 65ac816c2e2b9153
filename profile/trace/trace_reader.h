#pragma once

#include "profile/trace/input_file.h"
#include "profile/trace/trace_event.h"
#include "profile/trace/trace_info.h"

namespace deoptcheck::profile {

// Reads an Android method trace of any version in one pass, and keeps none of its records. A trace
// that is cut short gives what is whole, with a warning; a damaged one is an InputError.
// Only the end of a trace may tell its packets' unit. If the result names another than `assumed`,
// the events had wrong times, and the caller must read them again.
TraceInfo read_trace(InputFile& input, const EventSink& sink,
                     PacketUnit assumed = PacketUnit::kNanoseconds);

}  // namespace deoptcheck::profile
