#pragma once

// The trace that the agent's options ask for, from the VM's start to its end.

#include <optional>
#include <string_view>

#include "jni/tracing/tracing.h"

namespace deoptcheck::shim {

// Nothing without `record=FILE`. Throws if an option is unknown or has a bad value.
std::optional<TraceRequest> parse_launch_trace(std::string_view options);

}  // namespace deoptcheck::shim
