#pragma once

// What the host asks of a worker.

#include <optional>
#include <variant>

#include "harness/model/answers.h"
#include "harness/model/manifest.h"
#include "harness/model/other_call.h"
#include "harness/model/stress.h"

namespace deoptcheck {

// The code to call, and with what.
struct Body {
  std::string jar;
  std::string manifest_file;
  std::vector<std::string> resources;
  // An ART test looks for this jar in $DEX_LOCATION, under this name.
  std::string extra_jar;
  std::string extra_jar_name;

  Entry entry;
  bool is_program = false;
  std::vector<std::vector<Value>> arguments;  // the check's own, and then those of its warm-up
  std::optional<int> warmup_calls;
  std::vector<std::string> dont_inline;
  uint32_t sample_interval_micros = 0;  // 0: the harness traces, and does not sample

  int warmup_count() const { return static_cast<int>(arguments.size()) - 1; }
};

enum class Calling {
  kRepeated,   // many times in one VM, with its static fields put back each time
  kAsItIs,     // once, as the java launcher would; that ends the VM
  kOnePass,    // likewise, but compiled and deoptimized on its way
  kOtherwise,  // of a rehearsal: once, and then its other call
};

inline bool is_launched(Calling calling) {
  return calling == Calling::kAsItIs || calling == Calling::kOnePass;
}

// How a control differs from the reference, in ways that no sound program may depend on.
struct Disturbance {
  int number = 0;  // from 1; each gives other identity hashes, and starts threads at other times
  std::optional<int64_t> salt = {};
  bool skews_clock = false;
  double stack_factor = 1;
  bool has_less_heap = false;
};

// Calls in the interpreter alone, which give the answers.
struct Rehearsal {
  Calling calling = Calling::kRepeated;
  int64_t later_calls = 2;
  std::optional<Disturbance> disturbance = {};  // which makes it a control
  bool ignores_gc_calls = false;
  double limit_seconds = 0;  // for one call; with 0, as long as the gate allows any reference
  std::optional<OtherCall> other_call = {};  // whose outcome alone is told
};

// Each costs a rerun, so with this many no method gets other arguments.
constexpr size_t kMostUnsteadyMethods = 4;

// Calls at a tier and under a trigger.
struct Experiment {
  Calling calling = Calling::kRepeated;
  Tier tier = Tier::kInterpreter;
  Trigger trigger = Trigger::kAround;
  Answers answers = {};

  bool lists_calls = false;
  bool must_prove = false;
  int site_budget = 0;                             // 0: no limit
  int sweep_group = 0;                             // 0: the worker's choice
  int firings = 1;                                 // at each visit of Deopt.here()
  std::vector<std::string> unsteady_methods = {};  // which get no other arguments
  bool owes_mechanism = false;
  std::optional<StressOrders> stress = {};  // where the run is one of stress
  // For a diagnosis: frames alone are compared, at the sites around it, or anywhere if it names no
  // method.
  std::optional<Scope> focus = {};
};

struct Pace {
  // Work that can be cut short, such as more sites or more toggles, ends after this long.
  double allowance_seconds = 0;
  // A call or a compilation that takes longer is a hang.
  double stall_seconds = 0;
  double reference_seconds = 0;  // of one call
};

constexpr std::string_view kFirstTrigger = "first";

struct Request {
  Body body;
  std::variant<Rehearsal, Experiment> task;
  Pace pace;
  uint64_t seed = 1;
  std::string stop_at = {};  // for a debugger: a position as it is described, or kFirstTrigger
};

// A body that reads the tracing mode means something only with tracing on.
inline bool needs_tracing(const Entry& entry) { return entry.reads_mode && !entry.starts_tracing; }

}  // namespace deoptcheck
