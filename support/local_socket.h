#pragma once

#include <filesystem>

#include "support/fd.h"

namespace deoptcheck {

// Unix sockets, closed on exec. Their directory's path may be of any length.

// Throws InputError.
Fd listen_at(const std::filesystem::path& socket);
// Empty if nothing listens there.
Fd connect_to(const std::filesystem::path& socket);

}  // namespace deoptcheck
