#pragma once

#include "harness/host/execute/session.h"

namespace deoptcheck::runner {

// Each is NAME=OPTION OPTION..., or a list of built-in names. Throws InputError.
std::vector<OptionSet> parse_option_sets(const std::vector<std::string>& given, uint64_t seed);

std::string builtin_option_set_names();

}  // namespace deoptcheck::runner
