#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// The CPU samples report of Android's AsciiHprofWriter, the same in every locale. The format counts
// samples, so a profile of time is written as one sample for each microsecond.
void write_hprof(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
