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

// In the directory of a stressed command: a link to the library that its processes preload, the
// library that a VM then loads, and the socket at which it asks for orders.
constexpr const char* kPreloadName = "libdeoptcheck-preload.so";
constexpr const char* kStressLibraryName = "libdeoptcheck-stress.so";
constexpr const char* kStressSocketName = "link";

// In a VM's own directory: the log in which it records its deoptimizations.
constexpr const char* kVmLogName = "vm.log";

// Holds options for the shim, such as jitdump=DIR.
constexpr const char* kAgentOptionsVariable = "DEOPTCHECK_AGENT_OPTIONS";

}  // namespace deoptcheck
