#pragma once

#include <string>
#include <vector>

#include "results/model/report.h"

namespace deoptcheck {

// An axis of the matrix on which a check is red for some values and only green for others.
struct Axis {
  std::string name;  // vm, optionSet, tier or trigger
  std::vector<std::string> red;
  std::vector<std::string> green;
};

struct FailureAxes {
  std::string case_name;
  std::string check;
  std::vector<Axis> depends_on;
};

// One entry for each check with a red run.
std::vector<FailureAxes> failure_axes(const Report& report);

}  // namespace deoptcheck
