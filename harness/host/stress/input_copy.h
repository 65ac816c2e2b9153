#pragma once

#include <atomic>
#include <thread>

#include "support/fd.h"
#include "support/files.h"

namespace deoptcheck {

// Lets a command read this process's stdin, and gives later runs of it what it has read. A pipe
// loses only as much as the command takes from it. What is typed at a terminal is not kept.
class InputCopy {
 public:
  // A pipe's bytes are kept in that file.
  explicit InputCopy(fs::path file);
  ~InputCopy() { end_first_run(); }
  InputCopy(const InputCopy&) = delete;
  InputCopy& operator=(const InputCopy&) = delete;

  // What the first run is to have as its stdin.
  Fd for_first_run();
  void end_first_run();
  Fd for_later_run() const;

 private:
  void pass_on(Pipe pipe);

  fs::path file_;
  off_t start_ = 0;
  std::atomic<bool> must_stop_ = false;
  std::thread pump_;
};

}  // namespace deoptcheck
