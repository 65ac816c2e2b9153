#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_profile.h"

namespace deoptcheck::profile {

// A gzipped profile.proto message. Each sample has the labels "thread" and "thread_id".
void write_pprof(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
