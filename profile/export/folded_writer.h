#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// One line for each stack, "thread;outer;inner WEIGHT", as flame graph tools read them.
void write_folded(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
