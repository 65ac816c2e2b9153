#pragma once

#include <set>

#include "harness/host/execute/attempt.h"

namespace deoptcheck {

// How the findings in a result's message begin. The fuzzer groups failures by them.
constexpr std::string_view kPassesWithOption = "\nit passes with ";
constexpr std::string_view kStoppedAtSafepoint = "\nthe frame was stopped at a safepoint";

// Finds out more about a failure: whether the case is to blame, whether it repeats alone, and which
// optimization it needs. It can be used from several threads.
class Investigator {
 public:
  Investigator(Session& session, References& references)
      : session_(session), references_(references) {}

  void investigate(const Run& run, const Reference& reference, const Attempt& failed,
                   bool was_alone, RunResult& result);

 private:
  std::string suspect_optimization(const Run& run, const Reference& reference, bool is_about_locks);

  Session& session_;
  References& references_;
  std::mutex mutex_;
  std::set<std::pair<const VmConfig*, const PreparedCheck*>> diagnosed_;
};

}  // namespace deoptcheck
