#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_lister.h"

namespace deoptcheck::profile {

// The CPU samples report of Android's AsciiHprofWriter, the same in every locale. The format counts
// samples, so a profile of time is written as one sample for each microsecond.
Warnings write_hprof(const StackProfile& profile, const Sink& out);

// The same report as the JDK 8 agent writes it by default, for tools that read no other: with a
// heading, "file:line" in every frame, and the stacks of all threads joined.
Warnings write_jdk_hprof(const StackProfile& profile, const Sink& out);

// One row of Android's table, without its newline. The shares are fractions of 1.
std::string hprof_row(uint64_t rank, double share, double running_share, uint64_t count,
                      uint64_t trace_id, std::string_view method);

}  // namespace deoptcheck::profile
