#pragma once

#include <atomic>
#include <memory>

#include "support/files.h"
#include "support/process.h"

namespace deoptcheck {

// The one directory for a gate's temp files, in the first usable place of the temp chain. It goes
// when this object goes, or when the process is killed.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const fs::path& path() const { return path_; }
  // Throws InputError.
  fs::path new_directory();

 private:
  fs::path path_;
  std::atomic<int> directories_{0};
  Fd lifeline_;
  std::unique_ptr<ChildProcess> janitor_;
};

}  // namespace deoptcheck
