#pragma once

#include <map>
#include <string>

namespace deoptcheck {

// Tells how much of a stretch of time this process was given, so that a busy machine does not look
// like a hang.
class FairClock {
 public:
  FairClock() { lap(0); }

  // Of the `seconds` since the last lap: all but those that a thread spent waiting for a processor,
  // and no fewer than the process ran for.
  double lap(double seconds);

 private:
  std::map<std::string, double> waited_by_thread_;
  double cpu_seconds_ = 0;
};

}  // namespace deoptcheck
