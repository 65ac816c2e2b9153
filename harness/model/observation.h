#pragma once

// What a worker saw. It holds no verdict.

#include <string>
#include <vector>

#include "results/model/result.h"

namespace deoptcheck {

// The evidence for a deoptimization on HotSpot: its log alone, or with a sign that the frame
// obeyed.
constexpr std::string_view kEvidenceOfLog = "vm-log";
constexpr std::string_view kEvidenceOfExit = "vm-log+exit-event";
constexpr std::string_view kEvidenceOfRecheck = "vm-log+recheck";

constexpr size_t kMaxStdoutBytes = size_t{16} << 20;

// How one call of a check, or of a program's main, ended.
struct Outcome {
  std::string value;      // a result's canonical text, or a program's stdout
  std::string exception;  // its class, if the call threw
  int exit_status = 0;

  bool operator==(const Outcome&) const = default;
};

enum class Phase {
  kLoading,
  kInterpreted,
  kWarmUp,
  kCompiling,
  kCompiled,
  kTriggered,
  kRecovering,
  kUnmodified,
};

// How far a run had come.
struct Position {
  Phase phase = Phase::kLoading;
  std::string site;  // the one that was armed
  int64_t call = 0;
};

// As in "in warm-up, at call 17".
std::string describe(const Position& position);

// The first of the calls that ended alike.
struct SeenOutcome {
  Outcome outcome;
  std::string exception_text;
  bool is_linkage_error = false;
  bool is_first_call = false;  // of freshly loaded classes, so it ran their initializers
  Position position;
  std::vector<Deopt> deopts;  // during that call
};

// A known method, compiled and then traced after the run. It shows that the thread runs compiled
// code again, and that this VM's tracing deoptimizes at all.
enum class Control { kNotRun, kDeoptimized, kNoEvidence };

// The calls in one trace, on all threads.
struct TracedCalls {
  std::vector<std::string> methods;
  std::vector<uint32_t> entries;  // each an index into the methods
  std::vector<uint32_t> unwinds;
  bool overflowed = false;
};

struct Observation {
  std::string error;        // the run could not be made
  std::string unsupported;  // what the VM lacks
  std::string not_compiled;

  std::vector<SeenOutcome> outcomes;
  int64_t traces = 0;
  std::vector<TracingModes> modes;  // the distinct ones
  std::string trace_problem;
  std::string lost_exit;  // a method that was running when tracing started, and left no exit
  TracedCalls calls;      // if the request asked for them

  std::vector<Deopt> deopts;
  bool log_has_gaps = false;
  bool trapped_early = false;  // a frame left compiled code before the trigger
  std::vector<MethodCoverage> coverage;
  Control control = Control::kNotRun;

  double first_call_seconds = 0;
  double pace_seconds = 0;  // the slowest call that did not load the classes
  bool worker_is_spent = false;
};

}  // namespace deoptcheck
