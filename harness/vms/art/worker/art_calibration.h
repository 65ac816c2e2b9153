#pragma once

#include "harness/model/messages.h"
#include "harness/vms/art/worker/art_log_file.h"
#include "harness/vms/art/worker/art_tracer.h"

namespace deoptcheck {

// Tries an ART that was started without habits, and so compiles each method at its first call.
// `helper` is deoptcheck.driver.Art.
Calibration calibrate_art(const JavaClass& helper, ArtMethodLayout& layout, ArtTracer& tracer,
                          ArtLogFile& log, bool has_jit);

}  // namespace deoptcheck
