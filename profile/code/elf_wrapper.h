#pragma once

#include <string>
#include <string_view>

#include "profile/code/code_log.h"

namespace deoptcheck::profile::code {

// An object file with these instructions at address 0: the one input that every objdump takes.
std::string wrap_in_elf(std::string_view instructions, Machine machine);

}  // namespace deoptcheck::profile::code
