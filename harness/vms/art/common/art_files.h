#pragma once

#include <string_view>

namespace deoptcheck {

// In the worker's directory: ART's log, and whatever else native code wrote to stderr.
constexpr const char* kArtLogName = "art.log";

inline bool is_libart(std::string_view path) {
  return path.substr(path.rfind('/') + 1).starts_with("libart");
}

}  // namespace deoptcheck
