#pragma once

// All that is known about one run. The judge reads it, and the executor adds to it.

#include <memory>

#include "harness/model/mechanism.h"
#include "harness/model/reply.h"
#include "harness/model/request.h"
#include "harness/model/trace_expectation.h"

namespace deoptcheck {

// How much is done to clear the VM of a difference.
enum class Doubt {
  kFull,
  kLeast,  // one control: for programs that were generated to be deterministic
  kNone,   // for a run that is made again, whose difference has had its controls
};

// What the case and the command line say.
struct Charge {
  RunName name;
  std::string path = {};  // of the case, as the user gave it
  bool is_program = false;
  bool is_meant_to_fail = false;
  // What "returns", "throws" and the expected files state. It holds against the interpreter too.
  std::map<Channel, std::string> stated = {};
  TracingModes modes = {};
  std::optional<TraceExpectation> trace = {};

  bool must_prove = true;
  Mechanism mechanism = {};
  std::string steering_option = {};  // of the command line, which may have ruled that out
  // Arguments that upset one VM's speculation mean nothing to a VM that bets on other things.
  bool is_foreign_trap = false;
  // Other checks of the case may reach Deopt.here() where this one does not.
  bool may_miss_here = false;
  bool has_smali = false;
  bool needs_tracing = false;
  // A debugger that only asks for monitors is tried first, since the VM optimizes more for it.
  bool has_two_debuggers = false;
  bool leaves_room_for_chance = false;  // by threads, or by identity hashes
  bool watches_object_death = false;

  bool reference_is_under_test = true;
  double timeout_seconds = 0;
  Doubt doubt = Doubt::kFull;
};

// One request to the reference interpreter, which all the runs of a check share.
struct Rehearsed {
  Rehearsal asked;
  Reply reply;
  double seconds = 0;
};
using Rehearsals = std::vector<std::shared_ptr<const Rehearsed>>;

// How to make the run.
struct Approach {
  Calling calling = Calling::kRepeated;
  Answers answers = {};
  double reference_seconds = 0;
  std::string why_one_pass = {};
  bool needs_fresh_vm = false;
  bool ignores_gc_calls = false;
  std::vector<std::string> unsteady_methods = {};
  bool asks_only_for_monitors = false;
  std::optional<Scope> focus = {};
  std::string working_directory = {};  // for the files that a diagnosis has the VM write
};

struct Attempt {
  Approach approach;
  Reply reply;
  bool was_alone = true;  // its VM had made no other run
  size_t rehearsals_before = 0;
};

struct Dossier {
  Charge charge;
  Rehearsals rehearsals = {};
  std::vector<Attempt> attempts = {};
  // Whether the plan's other runs of the case leave it owing no proof.
  std::optional<bool> case_is_proven = {};
};

}  // namespace deoptcheck
