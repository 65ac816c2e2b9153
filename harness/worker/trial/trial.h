#pragma once

#include "harness/worker/trial/stopwatch.h"
#include "harness/worker/trial/subject.h"
#include "harness/worker/trial/witness.h"
#include "support/random.h"

namespace deoptcheck {

// The run has seen what decides it, or cannot go on. Its observation says which.
class TrialOver : public std::exception {};

// What one traced call in the interpreter showed.
struct Survey {
  std::vector<const MethodInfo*> own_methods;  // callers before callees
  std::vector<jmethodID> library_methods;
  bool is_complete = false;
  size_t records = 0;
};

// An attempt to force a trap.
struct Speculation {
  Forcing by;
  std::string how;  // as in "with a never-taken branch at Counter.sum(I)I at bci 4"
};

// One run inside the VM: it loads the case, calls it, and writes down what happens.
class Trial {
 public:
  Trial(Driver& driver, const Request& request, const CaseIndex& index);
  ~Trial();
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  Driver& driver() const { return driver_; }
  Vm& vm() const { return driver_.vm(); }
  const Request& request() const { return request_; }
  const Body& body() const { return request_.body; }
  const Entry& entry() const { return request_.body.entry; }
  // Of a rehearsal, one in the interpreter that has no answers.
  const Experiment& experiment() const { return experiment_; }
  Tier tier() const { return experiment_.tier; }
  const CaseIndex& index() const { return index_; }
  const CaseClasses& classes() const { return subject_->classes(); }
  Witness& witness() { return witness_; }
  Random& random() { return random_; }
  Observation& observation() { return observation_; }

  // Replaces the case's classes with fresh ones.
  void load(Variant variant, const std::vector<int>& live_sites = {});

  // Calls the body with the check's arguments, or with those of a warm-up. Like all that call it,
  // this throws TrialOver if the outcome fits no answer.
  void call(Phase phase, int arguments = 0);
  // The first call after a load, which initializes the classes. A slow body gets profiling code
  // on its way, since hooks make it many times slower still.
  void call_first(int arguments = 0);
  // Calls it in the interpreter under tracing.
  Survey survey(int arguments);

  // Calls it with tracing started at that visit of the site, or by the body itself if there is no
  // site. Gives the deoptimizations that are proven.
  Testimony fire(std::optional<int> site, int64_t visit);
  // Calls it while another thread toggles tracing.
  Testimony call_amid_toggles();
  // Calls it, and records where the VM deoptimizes it of its own accord.
  void call_expecting_traps();
  // Calls it, with tracing started at the first visit of the site if there is one, and gives the
  // uncommon traps that it took.
  std::vector<OwnDeopt> speculate(const Speculation& speculation, int arguments,
                                  std::optional<int> tracing_site);
  // Calls it, and leaves it to the caller to judge the outcome, or to hand it to compare().
  SeenOutcome call_unjudged(Phase phase, const std::string& how) {
    return invoke(0, phase, how, true);
  }
  void compare(SeenOutcome seen, const std::vector<OwnDeopt>& deopts);
  // The case's frames that have left compiled code since the last look. It records those that did
  // not trap as the debugger's doing.
  std::vector<OwnDeopt> take_deopts_under_debugger();
  const Position& position() const { return position_; }
  // Compares nothing.
  SeenOutcome call(const OtherCall& other, Phase phase, const std::string& how = "");
  // Those since the last look, which it records.
  std::vector<OwnDeopt> take_traps(std::optional<Forcing> forced_by);

  // Adds to the observation.
  void record(const Testimony& testimony);
  void record(const Deopt& deopt);
  std::vector<OwnDeopt> take_spontaneous_deopts();
  // Completes the observation, and gives it away.
  Observation finish();

  // The trace that a trigger starts, and how the witness is to watch it.
  shim::TraceRequest firing_trace() const;
  Witness::Brief firing_brief() const;

  void begin_step(Phase phase, const std::string& site = "");
  bool is_out_of_time() const { return clock_.seconds() > request_.pace.allowance_seconds; }
  // Whether one call takes the interpreter longer than a few compilations take.
  bool is_slow() const { return request_.pace.reference_seconds > 2e-3; }
  bool has_proof() const;
  void note_code(const CompileReport& report) {
    has_removed_lock_ |= !report.locks.empty() && !report.allocations.empty();
  }
  // In any code so far, since a frame of it may still be on a stack.
  bool has_removed_lock() const { return has_removed_lock_; }
  double last_call_seconds() const { return last_call_seconds_; }
  [[noreturn]] void give_up(Reason reason, std::string message);
  [[noreturn]] void reject_trace(std::string problem);

 private:
  SeenOutcome invoke(int arguments, Phase phase, const std::string& site, bool stops_tracing);
  bool is_right(const SeenOutcome& seen) const;
  void note(SeenOutcome seen);
  std::vector<OwnDeopt> take_own_deopts();
  void record_traps(std::vector<OwnDeopt>& deopts, std::optional<Forcing> forced_by);

  Driver& driver_;
  const Request& request_;
  const Experiment& experiment_;
  const CaseIndex& index_;
  Witness witness_;
  std::optional<Subject> subject_;
  Random random_;
  Stopwatch clock_;
  Observation observation_;
  std::map<
      std::tuple<std::string, int, Tier, std::string, std::string, Removed, std::optional<Forcing>>,
      size_t>
      recorded_;
  // For each occasion and load of a rehearsal: its first outcome, and how the others have differed.
  std::map<std::pair<Occasion, int>, std::pair<Outcome, Mask>> noted_;
  int loads_ = 0;
  bool expects_silence_;
  jweak garbage_;
  Position position_;
  double last_call_seconds_ = 0;
  bool trace_may_overflow_ = false;
  bool has_removed_lock_ = false;
  int mode_at_return_ = 0;
  std::chrono::microseconds sampling_hold_{};
};

}  // namespace deoptcheck
