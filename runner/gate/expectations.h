#pragma once

#include <string>
#include <vector>

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// Makes the planned checks and programs expect what the reference interpreter gives, and says what
// changed. Throws InputError, before any file is written, if one of them has no single answer, or
// one that could not be read back.
std::vector<std::string> update_expectations(Session& session, const std::vector<Run>& plan);

}  // namespace deoptcheck::runner
