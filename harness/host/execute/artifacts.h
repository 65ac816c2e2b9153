#pragma once

#include <mutex>

#include "harness/model/reply.h"
#include "results/model/result.h"
#include "support/files.h"

namespace deoptcheck {

// Keeps what a report of the bug needs, in a folder for each red run.
class Artifacts {
 public:
  // With no directory they go to the user's cache, which keeps those of the last few gates.
  explicit Artifacts(fs::path directory, fs::path program = "deoptcheck")
      : directory_(std::move(directory)), program_(std::move(program)) {}

  // Lists the file in the result, and gives its path. Empty if it cannot be written, or if the
  // gate has already kept too many.
  std::string keep(RunResult& result, const std::string& name, std::string_view bytes);

  // What the VM was, and the command that stops it at the deoptimization. That is in the form of a
  // result's `reproduce`, or empty.
  void keep_circumstances(RunResult& result, const std::string& library,
                          const std::string& debugging);
  void keep_death(RunResult& result, const Death& death);
  // Unless there is no such file.
  void keep_copy(RunResult& result, const std::string& name, const fs::path& file);

 private:
  std::mutex mutex_;
  fs::path directory_;
  fs::path program_;
  int folders_ = 0;
  int files_ = 0;
  size_t bytes_ = 0;
};

}  // namespace deoptcheck
