#pragma once

#include <mutex>

#include "results/model/result.h"
#include "support/files.h"

namespace deoptcheck {

// Keeps the logs and traces of red runs.
class Artifacts {
 public:
  // With no directory they go to the user's cache, which keeps those of the last few gates.
  explicit Artifacts(fs::path directory) : directory_(std::move(directory)) {}

  // Lists the file in the result, and gives its path. Empty if it cannot be written, or if the
  // gate has already kept too many.
  std::string keep(RunResult& result, const std::string& name, std::string_view bytes);

 private:
  std::mutex mutex_;
  fs::path directory_;
  int files_ = 0;
  size_t bytes_ = 0;
};

}  // namespace deoptcheck
