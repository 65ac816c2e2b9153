#pragma once

#include <set>

#include "harness/host/execute/inquiry.h"

namespace deoptcheck {

// Finds out more about a failure: whether it repeats alone, and which optimization it needs. That
// adds notes to a result, and never changes its verdict. It can be used from several threads.
class Diagnostician {
 public:
  explicit Diagnostician(Inquiry& inquiry) : inquiry_(inquiry) {}

  void diagnose(const Run& run, const Dossier& failed, RunResult& result);

 private:
  Verdict run_again(const Run& run, Charge charge, std::vector<std::string> options);
  void suspect_optimization(const Run& run, const Charge& charge, bool is_about_locks,
                            RunResult& result);

  Inquiry& inquiry_;
  std::mutex mutex_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> diagnosed_;
};

}  // namespace deoptcheck
