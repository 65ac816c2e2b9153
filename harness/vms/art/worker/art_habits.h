#pragma once

#include <algorithm>

#include "harness/model/launch.h"

namespace deoptcheck {

// What calibration may find. ART is updated apart from Android, and always tells the same version.

// Once single-step has been on, starting a trace deoptimizes. So it is from Android 10 to 12.
constexpr const char* kTraceDeoptimizes = "trace-deoptimizes";
// A full buffer loses the end of a trace. From Android 14's third quarterly release it loses more.
constexpr const char* kKeepsStartOfTrace = "keeps-start-of-trace";
// JitControl works.
constexpr const char* kCompilesOnRequest = "compiles-on-request";
// The log tells baseline code from optimized code, as it does from Android 12.
constexpr const char* kNamesCompiler = "names-compiler";

inline bool has_habit(const Launch& launch, std::string_view habit) {
  return std::ranges::count(launch.habits, habit) > 0;
}

}  // namespace deoptcheck
