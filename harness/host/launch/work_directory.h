#pragma once

#include <optional>

#include "support/janitor.h"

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
  void keep();

 private:
  void remove() const;

  fs::path path_;
  bool was_there_;  // then only its contents go, for it may be a link or the current directory
  // Only for a temp directory: after a kill, the next run-test may be using a wanted one.
  std::optional<Janitor> janitor_;
  bool is_kept_ = false;
};

}  // namespace deoptcheck::run_test
