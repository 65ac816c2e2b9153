#pragma once

#include <endian.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace deoptcheck::profile {

template <size_t kBytes>
uint64_t little_endian_at(std::string_view bytes, size_t offset) {
  uint64_t value = 0;
  std::memcpy(&value, bytes.data() + offset, kBytes);
  return le64toh(value);
}

}  // namespace deoptcheck::profile
