#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "support/fd.h"
#include "support/hash.h"

namespace deoptcheck {

// Takes over this process's stdout. It must last as long as the process.
class StdoutCapture {
 public:
  StdoutCapture();

  // What was written since the last call. Past 16 MiB, a hash stands for the rest.
  std::string take();

 private:
  void drain();

  Pipe pipe_;
  std::mutex mutex_;
  std::string text_;
  std::optional<Hash> rest_;
};

}  // namespace deoptcheck
