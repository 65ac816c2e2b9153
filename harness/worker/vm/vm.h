#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "harness/model/deopt_record.h"
#include "harness/model/messages.h"
#include "harness/worker/vm/java.h"
#include "harness/worker/vm/tracer.h"

namespace deoptcheck {

struct VmMethod {
  jmethodID id = nullptr;
  GlobalRef reflected;
};

// Nothing for a method that cannot be compiled alone: a native or abstract one, an initializer,
// or one whose signature names a missing class.
std::optional<VmMethod> compilable_method(JNIEnv* env, jmethodID id);

enum class Inlining { kNever, kAlways };

// What differs between VMs. Unless its launch says otherwise, a VM compiles only what it is told
// to. All but take_evidence() are for the thread that created the VM.
class Vm {
 public:
  virtual ~Vm() = default;

  virtual JNIEnv* env() const = 0;
  virtual const VmIdentity& identity() const = 0;
  const Capabilities& can() const { return identity().can; }

  // The Java class that loads a case's classes.
  virtual const char* case_loader_class() const { return "deoptcheck/driver/CaseLoader"; }

  // What the VM lacks for the tier, or "" if nothing.
  virtual std::string why_not(Tier tier) const = 0;

  // Makes later calls collect the profile that compiling for the tier will use.
  virtual void start_profiling(const VmMethod& method, Tier tier) = 0;
  virtual void set_inlining(const VmMethod& method, Inlining inlining) = 0;
  // Each waits for the compiler, and says whether the code is there.
  virtual bool compile(const VmMethod& method, Tier tier) = 0;
  virtual bool compile_loop(const VmMethod& method, int bci) = 0;
  virtual bool is_compiled(const VmMethod& method, Tier tier) = 0;
  virtual void discard_code(const VmMethod& method) = 0;

  // The records made since the last call.
  virtual std::vector<DeoptRecord> take_evidence() = 0;
  // Empty if a record is an order, which the frame has yet to obey. Otherwise records are made as
  // frames become interpreted, at any time during a trace, and this names that evidence.
  virtual std::string name_of_final_evidence() const { return ""; }

  // Before the process ends: removes or finishes the VM's files.
  virtual void clean_up() = 0;
};

// Called on whichever thread ends the VM: with a status for an exit, with none for a crash.
using EndingHandler = void (*)(std::optional<int> exit_status);

// How a worker starts the VMs of one family.
struct VmMaker {
  std::string_view family;
  // On the process's first thread, before there is another.
  void (*prepare_process)();
  // A process can do this once. Throws VmError.
  std::unique_ptr<Vm> (*create)(const Start& start, EndingHandler on_ending);
};

std::span<const VmMaker> vm_makers();
const VmMaker& maker_for(const Launch& launch);

}  // namespace deoptcheck
