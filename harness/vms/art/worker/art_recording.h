#pragma once

#include "harness/vms/art/worker/art_methods.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck {

// In a recording of ART's, the id of the thread that started the trace.
constexpr uint16_t kStarterThread = 0xFFFF;

// Reads a trace that ART has written, from where the descriptor stands. Its threads' ids may be of
// any kind, and it may open with entries of the frames that were already running. So the starting
// thread calls Art.markTrace at once, which tells that thread and the moment. `lacks_mark` is true
// if it had no stack left for that.
shim::Recording read_art_recording(int fd, bool lacks_mark, ArtMethods& methods);

}  // namespace deoptcheck
