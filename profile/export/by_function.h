#pragma once

#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// The same profile with the lines of each function joined into one frame.
StackProfile join_lines(const StackProfile& profile);

// The same profile with frames as a Java stack trace shows them: lines, but no descriptors.
StackProfile drop_descriptors(const StackProfile& profile);

// The same profile with one frame for each label, which also joins overloads.
StackProfile join_overloads(const StackProfile& profile);

// The same profile with all stacks under one thread, which has the id 0 and no name.
StackProfile join_threads(const StackProfile& profile);

}  // namespace deoptcheck::profile
