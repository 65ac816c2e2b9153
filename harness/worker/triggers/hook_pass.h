#pragma once

#include "harness/worker/triggers/pass_compiler.h"
#include "harness/worker/triggers/site_fates.h"

namespace deoptcheck {

// Starts tracing at the hooks of a running program, each time for as long as it takes the thread
// to come to its next hook. A site is due ever more rarely, and more rarely still once it is
// proven.
class HookPass {
 public:
  HookPass(Trial& trial, PassCompiler& compiler, const std::vector<int>& sites);

  // Does the work while no hook fires.
  void exclusively(const std::function<void()>& work);
  // No hook fires after this.
  void end();

 private:
  struct Site {
    int64_t due_at = 1;
    int misses = 0;
  };
  struct Method {
    // The call that is known to be interpreted, by the visits of the method's first site.
    int64_t interpreted_call = -1;
    bool has_fired = false;
    // The site that waits for the method's profile to grow, and for which of its visits.
    std::optional<std::pair<int, int64_t>> profiled_until;
  };
  struct Firing {
    int site;
    std::thread::id thread = std::this_thread::get_id();
    Stopwatch age{};
  };

  void wait_for_turn();
  void visit(int site, bool is_due);
  bool is_ready(int site, const MethodInfo& info, int64_t visits);
  bool is_profiling(int site, const MethodInfo& info, int64_t visits);
  void close_trace();
  void schedule(int site, int64_t visits);
  int64_t visits_of(int site) const;
  bool has_time() const;

  Trial& trial_;
  Driver& driver_;
  PassCompiler& compiler_;
  // Held by the one thread that is in the harness. The others go on, since it may wait for them.
  std::atomic_flag is_busy_;
  std::map<int, Site> sites_;
  std::map<const MethodInfo*, Method> methods_;
  SiteFates fates_;
  std::optional<Firing> firing_;
  Stopwatch clock_;
  double spent_seconds_ = 0;
};

}  // namespace deoptcheck
