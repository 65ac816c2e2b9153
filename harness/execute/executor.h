#pragma once

#include <set>

#include "harness/execute/references.h"
#include "harness/judge/judge.h"

namespace deoptcheck {

// Takes a run from the plan to its verdict. It can be used from several threads.
class Executor {
 public:
  explicit Executor(Session& session) : session_(session), references_(session) {}

  // Throws only Cancelled.
  RunResult execute(const Run& run);

 private:
  struct Attempt {
    Reply reply;
    Judgement judgement;
  };

  void decide(const Run& run, RunResult& result);
  bool hung_at_first_call(const Run& run);
  Attempt attempt(const Run& run, const Reference& reference, Worker& worker);
  void investigate(const Run& run, const Reference& reference, const Attempt& failed,
                   bool was_alone, RunResult& result);
  std::string suspect_optimization(const Run& run, const Reference& reference, bool is_about_locks);

  Session& session_;
  References references_;
  std::mutex mutex_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> hung_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> diagnosed_;
};

}  // namespace deoptcheck
