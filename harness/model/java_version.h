#pragma once

#include <charconv>
#include <string_view>

namespace deoptcheck {

// 8 for "1.8.0_472", 17 for "17.0.15", 0 for what is no version.
inline int feature_release(std::string_view version) {
  if (version.starts_with("1.")) version.remove_prefix(2);
  int release = 0;
  std::from_chars(version.data(), version.data() + version.size(), release);
  return release;
}

}  // namespace deoptcheck
