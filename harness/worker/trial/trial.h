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

// One run inside the VM: it loads the case, calls it, and writes down what happens.
class Trial {
 public:
  Trial(Driver& driver, const Request& request, const CaseIndex& index);

  Driver& driver() const { return driver_; }
  Vm& vm() const { return driver_.vm(); }
  const Request& request() const { return request_; }
  const CaseIndex& index() const { return index_; }
  Subject& subject() { return *subject_; }
  Witness& witness() { return witness_; }
  Random& random() { return random_; }
  Observation& observation() { return observation_; }

  // Replaces the case's classes with fresh ones.
  void load(Variant variant, const std::vector<int>& live_sites = {});

  // Calls the body with the check's arguments. Throws TrialOver once two calls disagree.
  void call(Phase phase);
  // Calls it with other arguments, so its outcome is not compared.
  void call_with(const std::vector<Value>& args, Phase phase);
  // Calls it in the interpreter under tracing, with other arguments if some are given.
  Survey survey(const std::vector<Value>* args);

  // Calls it with tracing started at that visit of the site, or by the body itself if there is no
  // site. Gives the deoptimizations that are proven.
  Testimony fire(std::optional<int> site, int64_t visit);
  // Calls it while another thread toggles tracing.
  Testimony call_amid_toggles();
  // Calls it, and records where the VM deoptimizes it of its own accord.
  void call_expecting_traps();

  // Adds to the observation.
  void record(const Testimony& testimony);
  void record(const Deopt& deopt);
  std::vector<OwnDeopt> take_spontaneous_deopts();

  void begin_step(Phase phase, const std::string& site = "");
  bool is_out_of_time() const { return clock_.seconds() > request_.allowance_seconds; }
  bool has_proof() const;
  double last_call_seconds() const { return last_call_seconds_; }
  [[noreturn]] void give_up(std::string Observation::*why, std::string message);

 private:
  SeenOutcome invoke(const std::vector<Value>& args, Phase phase, const std::string& site,
                     bool stops_tracing);
  void compare(SeenOutcome seen, const std::vector<OwnDeopt>& deopts);

  Driver& driver_;
  const Request& request_;
  const CaseIndex& index_;
  Witness witness_;
  std::optional<Subject> subject_;
  Random random_;
  Stopwatch clock_;
  Observation observation_;
  std::map<std::tuple<std::string, int, Tier, std::string, std::string>, size_t> recorded_;
  Position position_;
  double last_call_seconds_ = 0;
  bool trace_may_overflow_ = false;
  int mode_at_return_ = 0;
  std::chrono::microseconds sampling_hold_{};
};

}  // namespace deoptcheck
