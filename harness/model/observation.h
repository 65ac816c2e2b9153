#pragma once

// What a worker saw. It holds no verdict.

#include <string>
#include <vector>

#include "harness/model/answers.h"
#include "harness/model/other_call.h"
#include "harness/model/refusal.h"
#include "harness/model/stress.h"
#include "results/model/result.h"

namespace deoptcheck {

// The evidence for a deoptimization on HotSpot: its log alone, or with a sign that the frame
// obeyed.
constexpr std::string_view kEvidenceOfLog = "vm-log";
constexpr std::string_view kEvidenceOfExit = "vm-log+exit-event";
constexpr std::string_view kEvidenceOfRecheck = "vm-log+recheck";
// On any VM: its log, during a call in which only a debugger acted.
constexpr std::string_view kEvidenceOfDebugger = "vm-log+debugger";

// HotSpot gives one reason for all that is no trap: a class load or a call site change that broke
// an assumption, or an exception that a VM able to trace delivers to the interpreter.
constexpr std::string_view kConstraint = "constraint";

enum class Phase {
  kLoading,
  kInterpreted,
  kWarmUp,
  kCompiling,
  kCompiled,
  kTriggered,
  kSpeculating,
  kDebugging,
  kRecovering,
  kAsItIs,
  kOnePass,
};

// How far a run had come.
struct Position {
  Phase phase = Phase::kLoading;
  std::string site;  // the one that was armed, or how a trap was being forced
  int64_t call = 0;
};

// As in "in warm-up, at call 17".
std::string describe(const Position& position);

// How one call ended.
struct SeenOutcome {
  Outcome outcome;
  Occasion occasion;
  int load = 0;  // in a rehearsal: 0 for the first time that the classes are loaded, and 1 after
  std::string exception_text;
  bool is_linkage_error = false;
  Position position;
  std::vector<Deopt> deopts;  // during that call
};

// A call with other arguments that did not end as it had in the same VM's interpreter.
struct Divergence {
  OtherCall call;
  std::string text;  // as in Main.file(2)
  Outcome interpreted;
  SeenOutcome seen;
};

// A value of a frame that is not what the same VM's interpreter steadily has at the same visit.
struct WrongValue {
  std::string name;  // as in snapshot[5]
  std::string actual;
  std::string expected;
  std::string place;        // of its frame, as in Main.f(I)I at bci 4 (Main.java:7)
  bool was_rebuilt = true;  // otherwise a debugger was told so
  Position position = {};
  std::vector<Deopt> deopts = {};
};

// As in "snapshot[5] was rebuilt as -1; the interpreter has 40", and then the place.
std::string describe(const WrongValue& value);

// A call that a debugger has changed, and that did not end as it steadily does in the interpreter.
struct WrongEffect {
  Outcome interpreted;
  SeenOutcome seen;
};

// The calls in one trace, on all threads.
struct TracedCalls {
  std::vector<std::string> methods;
  std::vector<uint32_t> entries;  // each an index into the methods
  std::vector<uint32_t> unwinds;
  bool overflowed = false;
};

struct Observation {
  std::optional<Refusal> obstacle;

  // Of a rehearsal, each call that told something new. Of a program that ran once, its call.
  // Otherwise only a call that fits no answer, which ends the run.
  std::vector<SeenOutcome> outcomes;
  std::optional<Divergence> divergence;   // which ends the run too
  std::optional<WrongValue> wrong_value;  // and so do these
  std::optional<WrongEffect> wrong_effect;
  std::set<std::string> unsteady_values;  // of frames, which were not compared
  int64_t compared_calls = 0;
  int64_t traces = 0;
  std::vector<TracingModes> modes;  // the distinct ones
  std::string trace_problem;
  std::string lost_exit;  // a method that was running when tracing started, and left no exit
  TracedCalls calls;      // if the request asked for them

  std::vector<Deopt> deopts;
  bool log_has_gaps = false;
  bool trapped_early = false;  // a frame left compiled code before the trigger
  std::vector<MethodCoverage> coverage;
  std::vector<MethodTraps> traps;
  std::set<std::string> compiled_methods;  // of the case's own
  std::set<std::string> intrinsics;        // in their code
  std::string profile_trouble;
  Control control = Control::kNotRun;

  bool filled_heap = false;
  bool collected_garbage = false;
  std::optional<int64_t> salt;  // that orders Set.of and Map.of, where a control can be given it

  double first_call_seconds = 0;
  double pace_seconds = 0;  // the slowest call that did not load the classes
  bool worker_is_spent = false;

  // Of a run of many calls.
  bool shows_difference() const {
    return !outcomes.empty() || divergence || wrong_value || wrong_effect;
  }
};

}  // namespace deoptcheck
