#pragma once

#include "support/files.h"

namespace deoptcheck {

// Removes a path, with all that is below it, when this object goes or this process is killed.
// After a kill it removes the path twice, a second apart, so the name must be one of a kind.
class Janitor {
 public:
  // Throws InputError.
  explicit Janitor(const fs::path& path);
  ~Janitor();
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;

  // Leaves the path as it is.
  void dismiss();

 private:
  fs::path path_;
  Fd lifeline_;
  pid_t shell_ = -1;
};

}  // namespace deoptcheck
