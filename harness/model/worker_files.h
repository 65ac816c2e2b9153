#pragma once

// What a worker and its runner agree on besides their messages.

namespace deoptcheck {

// The socket that carries the messages.
constexpr int kWorkerLinkFd = 3;

// Beside the shim: the worker in the form that dalvikvm loads.
constexpr const char* kWorkerLibraryName = "libdeoptcheck-worker.so";

// Lists the fallbacks for other versions of ART that are to be used even where none is needed.
constexpr const char* kArtModeVariable = "DEOPTCHECK_ART_MODE";

// In a test's directory under run-test: why the test cannot go on, written as it gives up.
constexpr const char* kUnsupportedFileName = ".run-test-unsupported";

// If set, the test library's ensureJitCompiled uses HotSpot's baseline compiler.
constexpr const char* kUseBaselineVariable = "DEOPTCHECK_TEST_BASELINE";

// Holds options for the shim, such as jitdump=DIR.
constexpr const char* kAgentOptionsVariable = "DEOPTCHECK_AGENT_OPTIONS";

}  // namespace deoptcheck
