#pragma once

// What a worker and its runner agree on besides their messages.

namespace deoptcheck {

// The socket that carries the messages.
constexpr int kWorkerLinkFd = 3;

// In the worker's directory, after a crash.
constexpr const char* kErrorLogName = "hs_err.log";

// Holds options for the shim, such as jitdump=DIR.
constexpr const char* kAgentOptionsVariable = "DEOPTCHECK_AGENT_OPTIONS";

}  // namespace deoptcheck
