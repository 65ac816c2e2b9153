#pragma once

#include "harness/host/execute/session.h"
#include "harness/host/execute/workers.h"

namespace deoptcheck {

// Real VMs, which the session starts and keeps.
std::unique_ptr<Workers> workers_of(Session& session);

}  // namespace deoptcheck
