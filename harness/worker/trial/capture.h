#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "support/fd.h"
#include "support/hash.h"

namespace deoptcheck {

// A pipe for one of the case's standard streams. It must last as long as the process.
class Capture {
 public:
  // All that comes is also written to `echo`, if that is given.
  explicit Capture(Fd echo = {});

  int write_end() const { return pipe_.write_end.get(); }
  // What was written since the last call. Past kMaxOutputBytes, a hash stands for the rest.
  std::string take();

 private:
  void drain();

  Pipe pipe_;
  Fd echo_;
  std::mutex mutex_;
  std::string text_;
  std::optional<Hash> rest_;
};

}  // namespace deoptcheck
