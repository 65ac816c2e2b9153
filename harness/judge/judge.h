#pragma once

#include "harness/model/observation.h"
#include "harness/model/trace_expectation.h"

namespace deoptcheck {

struct Expectation {
  Outcome outcome;
  // A program's later calls skip what its class initializers print.
  std::optional<Outcome> later_outcome;
  bool is_program = false;
  TracingModes modes;
  Tier tier = Tier::kInterpreter;
  Trigger trigger = Trigger::kAround;
  bool must_prove = true;
  // Other checks of the case may reach Deopt.here() where this one does not.
  bool may_miss_here = false;
  bool has_smali = false;
  std::optional<TraceExpectation> trace;
};

struct Judgement {
  Verdict verdict = Verdict::kError;
  std::string message;
  std::string place;
  std::string expected;  // JSON text
  std::string actual;
  std::optional<TracingModes> modes;
  std::optional<Position> wrong_call;
  bool needs_untaught_vm = false;  // all is well, except that the expected trap did not come
};

// Decides one run. Pure: all that it needs is in its arguments.
Judgement judge(const Expectation& expected, const Observation& observed);

}  // namespace deoptcheck
