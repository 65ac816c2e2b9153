#pragma once

#include <string>
#include <string_view>

namespace deoptcheck {

// The last report of that process's crash, out of `logcat -b crash -v threadtime`. What the log
// says of other processes is left out.
std::string crash_in_logcat(std::string_view log, std::string_view pid);

}  // namespace deoptcheck
