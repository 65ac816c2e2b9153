#pragma once

#include <atomic>
#include <memory>

#include "support/process.h"
#include "support/temp_chain.h"

namespace deoptcheck {

// The one directory for a gate's temp files, in the first usable place of the temp chain. It goes
// when this object goes, or when the process is killed.
class Scratch {
 public:
  const fs::path& path() const { return root_.path(); }
  // Throws InputError.
  fs::path new_directory();

 private:
  TempDirectory root_{"deoptcheck-"};
  std::atomic<int> directories_{0};
};

}  // namespace deoptcheck
