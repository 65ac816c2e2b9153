#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// One self-contained page: a flame graph with search and zoom.
void write_html(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
