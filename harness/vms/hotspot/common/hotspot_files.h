#pragma once

namespace deoptcheck {

// In the worker's directory, after a crash.
constexpr const char* kErrorLogName = "hs_err.log";
constexpr const char* kReplayName = "replay.log";

}  // namespace deoptcheck
