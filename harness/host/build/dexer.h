#pragma once

#include "support/files.h"

namespace deoptcheck {

// The program d8, or else the jar of dx. DEOPTCHECK_DEXER names one; otherwise they are sought in
// the ART's home, on PATH and in the Android SDK. Throws InputError.
fs::path find_dexer(const fs::path& art_home);

}  // namespace deoptcheck
