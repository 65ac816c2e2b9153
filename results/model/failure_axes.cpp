#include "results/model/failure_axes.h"

#include <map>
#include <set>

namespace deoptcheck {
namespace {

constexpr std::array kAxisNames = {"vm", "optionSet", "tier", "trigger"};
using Point = std::array<std::string, kAxisNames.size()>;

struct Points {
  std::set<Point> red;
  std::set<Point> green;
};

Point point_of(const RunResult& result) {
  return {result.vm, result.option_set.empty() ? "(none)" : result.option_set,
          std::string(name_of(result.tier)), std::string(name_of(result.trigger))};
}

// A value counts as green only if a run passed that differs from a red one in this axis alone.
Axis along(size_t axis, const Points& points) {
  std::set<std::string> red;
  for (const Point& point : points.red) red.insert(point[axis]);
  std::set<std::string> green;
  for (const Point& point : points.green) {
    if (red.contains(point[axis])) continue;
    Point neighbour = point;
    for (const std::string& value : red) {
      neighbour[axis] = value;
      if (points.red.contains(neighbour)) green.insert(point[axis]);
    }
  }
  return {kAxisNames[axis], {red.begin(), red.end()}, {green.begin(), green.end()}};
}

}  // namespace

std::vector<FailureAxes> failure_axes(const Report& report) {
  const Summary& summary = report.summary;
  if (summary.runs() == summary.count(Verdict::kPass) + summary.count(Verdict::kSkipped)) return {};

  std::map<std::pair<std::string, std::string>, Points> checks;
  report.results.for_each([&](const RunResult& result) {
    if (is_red(result.verdict()))
      checks[{result.case_name, result.check}].red.insert(point_of(result));
  });
  report.results.for_each([&](const RunResult& result) {
    const auto check = checks.find({result.case_name, result.check});
    if (check != checks.end() && result.verdict() == Verdict::kPass) {
      check->second.green.insert(point_of(result));
    }
  });

  std::vector<FailureAxes> all;
  for (const auto& [check, points] : checks) {
    FailureAxes& failure = all.emplace_back(FailureAxes{check.first, check.second, {}});
    for (size_t axis = 0; axis < kAxisNames.size(); ++axis) {
      Axis found = along(axis, points);
      if (!found.green.empty()) failure.depends_on.push_back(std::move(found));
    }
  }
  return all;
}

}  // namespace deoptcheck
