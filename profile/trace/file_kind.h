#pragma once

#include "profile/trace/input_file.h"

namespace deoptcheck::profile {

enum class FileKind : uint8_t { kMethodTrace, kHprofText };

// Goes by the first bytes, and takes none of them. Anything else is an InputError that says what
// was found, since many formats are named .trace or .hprof.
FileKind identify_file(InputFile& input);

}  // namespace deoptcheck::profile
