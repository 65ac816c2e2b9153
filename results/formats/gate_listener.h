#pragma once

#include <vector>

#include "results/model/report.h"

namespace deoptcheck {

struct RunInProgress {
  const RunName* name = nullptr;
  double seconds = 0;
};

// Is told how a gate goes, by one thread at a time.
class GateListener {
 public:
  virtual ~GateListener() = default;

  // Each of the shard's runs, before the first is made.
  virtual void expect(const RunName& /*run*/) {}
  // About once a second, with the oldest first.
  virtual void show_progress(const std::vector<RunInProgress>& /*runs*/) {}
  virtual void show(const RunResult& result) = 0;
  virtual void finish(const Report& report) = 0;
};

}  // namespace deoptcheck
