#pragma once

// The numbers by which the JDK varies the order of Set.of and Map.of from process to process.

#include <cstdint>
#include <optional>

namespace deoptcheck {

// Nothing before JDK 11, where the sets that exist would not survive another salt.
std::optional<int64_t> read_salt(int release);
void write_salt(int64_t salt);

}  // namespace deoptcheck
