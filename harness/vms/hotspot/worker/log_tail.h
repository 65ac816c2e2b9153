#pragma once

#include <functional>

#include "support/files.h"

namespace deoptcheck {

// Follows a file that the VM in this process writes.
class LogTail {
 public:
  // Unless it is kept, what has been read gives its space back: a long gate logs gigabytes.
  LogTail(const fs::path& file, bool is_kept);

  void read_new(const std::function<void(std::string_view piece)>& take);

 private:
  Fd file_;
  bool is_kept_;
  std::vector<char> chunk_;
  off_t offset_ = 0;
  off_t released_ = 0;
};

}  // namespace deoptcheck
