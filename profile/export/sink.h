#pragma once

#include <functional>
#include <string_view>

namespace deoptcheck::profile {

// Takes a writer's output piece by piece, so that none has to hold all of it.
using Sink = std::function<void(std::string_view)>;

}  // namespace deoptcheck::profile
