#pragma once

#include "support/files.h"

namespace deoptcheck::run_test {

// A copy of a test's directory, in which it is built and run. It goes unless it is kept.
class WorkDirectory {
 public:
  // With an empty `wanted`, in a temp directory. Throws InputError.
  WorkDirectory(const fs::path& test, const fs::path& wanted);
  ~WorkDirectory();
  WorkDirectory(const WorkDirectory&) = delete;
  WorkDirectory& operator=(const WorkDirectory&) = delete;

  const fs::path& path() const { return path_; }
  void keep() { is_kept_ = true; }

 private:
  void remove() const;

  fs::path path_;
  bool is_kept_ = false;
};

}  // namespace deoptcheck::run_test
