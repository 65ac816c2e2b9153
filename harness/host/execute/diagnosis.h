#pragma once

#include <set>

#include "harness/host/execute/artifacts.h"
#include "harness/host/execute/inquiry.h"

namespace deoptcheck {

// Finds out more about a failure: whether it repeats alone, and which optimization it needs. That
// adds notes to a result, and never changes its verdict. It can be used from several threads.
class Diagnostician {
 public:
  Diagnostician(Inquiry& inquiry, Artifacts& artifacts)
      : inquiry_(inquiry), artifacts_(artifacts) {}

  void diagnose(const Run& run, const Dossier& failed, RunResult& result);

  // Makes the run again on this machine, to keep the log of its compilations and a replay file.
  void keep_logs(const Run& run, const Dossier& failed, RunResult& result);

 private:
  void name_value(const Run& run, const Charge& charge, const Deopt& deopt, RunResult& result);
  RunResult run_again(const Run& run, Charge charge, const Inquiry::Terms& terms);
  bool is_worth_searching(const Run& run);

  Inquiry& inquiry_;
  Artifacts& artifacts_;
  std::mutex mutex_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> diagnosed_;
};

}  // namespace deoptcheck
