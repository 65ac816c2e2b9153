#pragma once

// What a report keeps of all that was tested, so that a later command can repeat or match it.

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

GateSettings gate_settings_of(const Settings& settings);

// A digest of the files of the plan's cases, wherever they are. Throws InputError.
std::string cases_digest(const std::vector<Run>& plan);

}  // namespace deoptcheck::runner
