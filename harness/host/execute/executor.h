#pragma once

#include <set>

#include "harness/host/execute/investigator.h"

namespace deoptcheck {

// Takes a run from the plan to its verdict. It can be used from several threads.
class Executor {
 public:
  explicit Executor(Session& session)
      : session_(session), references_(session), investigator_(session, references_) {}

  // Throws only Cancelled.
  RunResult execute(const Run& run);

 private:
  void decide(const Run& run, RunResult& result);
  bool hung_at_first_call(const Run& run);

  Session& session_;
  References references_;
  Investigator investigator_;
  std::mutex mutex_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> hung_;
};

}  // namespace deoptcheck
