#pragma once

#include <string_view>

namespace deoptcheck {

// In the worker's directory: ART's log, and whatever else native code wrote to stderr.
constexpr const char* kArtLogName = "art.log";

inline bool is_libart(std::string_view path) {
  return path.substr(path.rfind('/') + 1).starts_with("libart");
}

// A debug runtime loads only the libraries that were built with it, whose names end in "d".
inline const char* library_suffix(std::string_view libart) {
  return libart.ends_with("libartd.so") ? "d" : "";
}

}  // namespace deoptcheck
