#pragma once

#include <string_view>

#include "support/output_guard.h"

namespace deoptcheck {

// What a file is, as in "a source file", if an output of that format must not replace it, or else
// nothing. `head` is the start of its content.
std::string_view precious_kind(const fs::path& file, std::string_view head, OutputFormat format);

// Whether a file that starts so is a report of this program.
bool is_report(std::string_view head);

}  // namespace deoptcheck
