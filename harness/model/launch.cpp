#include "harness/model/launch.h"

namespace deoptcheck {

size_t stack_bytes(const Launch& launch) {
  size_t bytes = size_t{1} << 20;
  for (const std::string& option : launch.options) {
    if (!option.starts_with("-Xss")) continue;
    char* unit = nullptr;
    bytes = std::strtoull(option.c_str() + 4, &unit, 10);
    const size_t power = std::string_view("kKmMgG").find(*unit);
    if (power != std::string_view::npos) bytes <<= 10 * (power / 2 + 1);
  }
  return bytes;
}

}  // namespace deoptcheck
