#pragma once

// The executor and the judge, with mocks in place of VMs.

#include "harness/host/execute/executor.h"
#include "testing/testing.h"

namespace deoptcheck::test {

inline Outcome outcome_with(Channel channel, std::string text, Outcome rest = {}) {
  rest[channel] = std::move(text);
  return rest;
}

inline SeenOutcome seen_as(Outcome outcome, bool is_first = false,
                           Phase phase = Phase::kTriggered) {
  SeenOutcome seen;
  seen.outcome = std::move(outcome);
  seen.occasion.is_first = is_first;
  seen.position = {phase, "", 1};
  return seen;
}

// It starts as a check that returns 55, on a VM that does all as it should.
class Court : public ::testing::Test {
 protected:
  Court() {
    vm.install.library = "/jdk/lib/server/libjvm.so";
    prepared->source.name = prepared->source.path = "case";
    check().name = "f()";
    run = {&vm, prepared, &check(), {Tier::kOptimized, Trigger::kInside, true}, 0, nullptr};
    settings.diagnoses = false;
    observed.compared_calls = 3;
    observed.traces = 1;
    observed.modes = {{0, 1, 0}};
    Deopt& deopt = observed.deopts.emplace_back();
    deopt.method = "A.f()I";
    deopt.bci = 7;
    deopt.evidence = kEvidenceOfExit;
    observed.control = Control::kDeoptimized;
  }

  PreparedCheck& check() { return prepared->checks.front(); }

  void make_program(const std::string& output) {
    prepared->source.is_program = true;
    right = outcome_with(Channel::kStdout, output);
  }

  // Of an interpreter whose first call and later calls end so.
  static Observation rehearsed(const Rehearsal& asked, const Outcome& first, const Outcome& later) {
    Observation made;
    made.outcomes = {seen_as(first, true, Phase::kInterpreted)};
    if (asked.calling == Calling::kRepeated)
      made.outcomes.push_back(seen_as(later, false, Phase::kInterpreted));
    return made;
  }

  // As a worker does, the VM reports only a call that fits no answer.
  void let_vm_give(const Outcome& outcome, Phase phase = Phase::kTriggered) {
    machine = [this, outcome, phase](const deoptcheck::Run&, const Approach& approach) {
      Observation made = observed;
      const bool is_once = approach.calling != Calling::kRepeated;
      const SeenOutcome seen = seen_as(outcome, is_once, phase);
      if (is_once || !fits(approach.answers, seen.occasion, outcome)) made.outcomes = {seen};
      return made;
    };
  }

  Executor new_executor() { return {settings, artifacts, std::make_unique<Mock>(*this)}; }
  RunResult result() {
    rehearsals.clear();
    approaches.clear();
    return new_executor().execute(run);
  }
  // As in "fail wrong-outcome".
  std::string ruling() {
    const RunResult made = result();
    return std::string(name_of(made.verdict())) +
           (made.reason() ? ' ' + std::string(name_of(*made.reason())) : "");
  }

  Sandbox sandbox;
  Settings settings;
  Artifacts artifacts{sandbox / "kept"};
  VmConfig vm;
  std::shared_ptr<PreparedCase> prepared =
      std::make_shared<PreparedCase>(PreparedCase{{}, {}, {{}}});
  deoptcheck::Run run;

  Outcome right = outcome_with(Channel::kResult, "55");
  Observation observed;
  bool is_own_reference = true;
  bool has_shared_vm = false;
  std::function<Reply(const Rehearsal&)> interpreter = [this](const Rehearsal& asked) {
    return rehearsed(asked, right, right);
  };
  std::function<Reply(const deoptcheck::Run&, const Approach&)> machine =
      [this](const deoptcheck::Run&, const Approach&) { return observed; };

  // What the executor has asked for.
  std::vector<Rehearsal> rehearsals;
  std::vector<Approach> approaches;
  std::vector<std::string> options;

 private:
  class Mock : public Workers {
   public:
    explicit Mock(Court& court) : court_(court) {}

    bool is_own_reference(const deoptcheck::Run& /*run*/) const override {
      return court_.is_own_reference;
    }
    Reply rehearse(const deoptcheck::Run& /*run*/, const Rehearsal& rehearsal) override {
      return court_.interpreter(court_.rehearsals.emplace_back(rehearsal));
    }
    Made attempt(const deoptcheck::Run& run, const Approach& approach,
                 const std::vector<std::string>& more_options) override {
      court_.options = more_options;
      return {court_.machine(run, court_.approaches.emplace_back(approach)),
              !court_.has_shared_vm || approach.needs_fresh_vm};
    }

   private:
    Court& court_;
  };
};

}  // namespace deoptcheck::test
