#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>

#include "support/fd.h"

namespace deoptcheck::shim {

// Writes DIRECTORY/jit-PID.dump, from any thread. Nothing is buffered, so a crash loses nothing.
class JitdumpFile {
 public:
  explicit JitdumpFile(const std::string& directory);

  // After a failure to write, says so once and writes no more.
  void add(uint64_t time, std::string_view name, const void* code, size_t size);

  // The clock of `perf record -k mono`.
  static uint64_t now();

 private:
  std::string path_;
  std::mutex mutex_;
  Fd fd_;
  uint64_t next_index_ = 0;
};

}  // namespace deoptcheck::shim
