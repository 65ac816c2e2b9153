#pragma once

#include "profile/export/stack_profile.h"
#include "profile/export/timeline.h"
#include "profile/trace/trace_calls.h"

namespace deoptcheck::profile {

// Each thread's call tree. A root's own weight is the time in which no call was open.
StackProfile call_tree(const TraceCalls& calls);

// The `limit` longest calls, and the deoptimizations. `tree` is the call tree of the same calls.
Timeline longest_calls(const TraceCalls& calls, StackProfile& tree, size_t limit);

}  // namespace deoptcheck::profile
