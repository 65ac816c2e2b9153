#pragma once

#include <string>
#include <vector>

#include "profile/export/stack_profile.h"
#include "profile/trace/input_file.h"

namespace deoptcheck::profile {

constexpr size_t kMaxHprofBytes = 1024 * kMiB;

struct HprofText {
  StackProfile profile;
  std::vector<std::string> warnings;
};

// Reads the CPU samples report of Android's AsciiHprofWriter, in any locale that has ASCII digits,
// or of the JDK 8 agent. Other reports in the file are passed over.
HprofText read_hprof(InputFile& input);

}  // namespace deoptcheck::profile
