#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "results/model/result.h"
#include "support/fd.h"

namespace deoptcheck {

// Holds any number of results in little memory, by moving them to a nameless temp file. If that
// cannot be written they stay in memory. Not for use by two threads at once.
class ResultStore {
 public:
  // Results may come in any order of position, and positions may stay empty.
  void put(size_t position, const RunResult& result);

  void for_each(const std::function<void(const RunResult&)>& visit) const;
  void for_each_json(const std::function<void(std::string_view)>& visit) const;

 private:
  struct Extent {
    size_t start = 0;
    size_t length = 0;
  };

  void spill();

  std::vector<Extent> extents_;
  Fd file_;
  size_t spilled_ = 0;
  bool can_spill_ = true;
  std::string recent_;
};

}  // namespace deoptcheck
