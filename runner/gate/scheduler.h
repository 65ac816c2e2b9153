#pragma once

#include <cstddef>
#include <functional>

namespace deoptcheck::runner {

// The processors that this process may use.
int available_processors();

// Calls `work` with each number below `count`, `jobs` at a time, until a stop is requested, and
// `tick` about once a second meanwhile. If one of them throws, this requests a stop, and throws the
// same once the others have ended.
void run_jobs(size_t count, int jobs, const std::function<void(size_t)>& work,
              const std::function<void()>& tick);

}  // namespace deoptcheck::runner
