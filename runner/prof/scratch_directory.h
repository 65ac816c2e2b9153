#pragma once

#include "support/temp_chain.h"

namespace deoptcheck::runner::prof {

// A temporary directory that goes with this object.
class ScratchDirectory {
 public:
  ScratchDirectory() : path_(create_temp_directory(temp_chain(), "deoptcheck-prof-")) {}
  ~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace deoptcheck::runner::prof
