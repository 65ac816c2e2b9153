#pragma once

// What a run of the plan becomes for the judge, for a worker and for the user.

#include "harness/host/execute/session.h"

namespace deoptcheck {

uint64_t seed_of(const Run& run, const Settings& settings);
StressOrders orders_for(const Run& run, const Settings& settings);

Charge charge_for(const Run& run, const Settings& settings);

Request request_for(const Run& run, const Rehearsal& rehearsal, const Settings& settings);
Request request_for(const Run& run, const Approach& approach, const Settings& settings);
Launch launch_for(const Run& run, const Rehearsal& rehearsal, const Session& session);
Launch launch_for(const Run& run, const Approach& approach, const Session& session);

// The `deoptcheck run` command that makes this run alone.
std::string reproduce_command(const Run& run, const Settings& settings);
// Its flags, each with a blank before it.
std::string flags_to_repeat(const Run& run, const Settings& settings);

}  // namespace deoptcheck
