#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_lister.h"

namespace deoptcheck::profile {

// One line for each stack, "thread;outer;inner WEIGHT", as flame graph tools read them.
Warnings write_folded(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
