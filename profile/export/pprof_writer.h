#pragma once

#include "profile/export/sink.h"
#include "profile/export/stack_lister.h"

namespace deoptcheck::profile {

// A gzipped profile.proto message. Each sample has the labels "thread" and "thread_id".
Warnings write_pprof(const StackProfile& profile, const Sink& out);

}  // namespace deoptcheck::profile
