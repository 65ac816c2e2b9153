#pragma once

#include <map>
#include <string>

namespace deoptcheck {

// Decides when a log says that something is still running: after 10 s, and then each time that it
// has taken three times as long.
class LongRuns {
 public:
  // The line for it, or nothing if none is due.
  std::string notice(const std::string& name, double seconds);

 private:
  std::map<std::string, double> told_at_;
};

}  // namespace deoptcheck
