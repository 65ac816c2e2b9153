#include "results/formats/long_runs.h"

#include <fmt/format.h>

namespace deoptcheck {

std::string LongRuns::notice(const std::string& name, double seconds) {
  constexpr double kFirstSeconds = 10;
  if (seconds < kFirstSeconds) return "";
  double& told_at = told_at_[name];
  if (seconds < 3 * told_at) return "";
  told_at = seconds;
  return fmt::format("still running after {:.0f} s: {}\n", seconds, name);
}

}  // namespace deoptcheck
