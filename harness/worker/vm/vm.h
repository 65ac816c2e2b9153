#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "harness/model/deopt_record.h"
#include "harness/model/messages.h"
#include "harness/worker/vm/java.h"
#include "harness/worker/vm/profile.h"
#include "harness/worker/vm/prover.h"
#include "harness/worker/vm/raw_frame.h"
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
// to. Any attached thread may use it, but only take_evidence() may be called by two at once.
class Vm {
 public:
  virtual ~Vm() = default;

  virtual const VmIdentity& identity() const = 0;
  const Capabilities& can() const { return identity().can; }

  // Once, before anything else is asked of it.
  virtual Calibration calibrate() = 0;

  // The Java class that loads a case's classes.
  virtual const char* case_loader_class() const { return "deoptcheck/driver/CaseLoader"; }

  // Why it cannot run code of that tier, and who is to answer for that.
  virtual std::optional<Refusal> lack(Tier tier) const = 0;

  // Makes later calls collect the profile that compiling for the tier will use.
  virtual void start_profiling(const VmMethod& method, Tier tier) = 0;
  virtual void set_inlining(const VmMethod& method, Inlining inlining) = 0;
  // Each waits for the compiler, and says whether the code is there.
  virtual bool compile(const VmMethod& method, Tier tier) = 0;
  virtual bool compile_loop(const VmMethod& method, int bci) = 0;
  virtual bool is_compiled(const VmMethod& method, Tier tier) = 0;
  virtual void discard_code(const VmMethod& method) = 0;

  // From now on a thread goes on while the VM compiles for it, unless the user has said otherwise.
  virtual void compile_in_background() {}
  // What its optimizing compiler says of the code that it has made since the last call.
  virtual std::vector<std::shared_ptr<const CompileReport>> take_reports() { return {}; }
  // The methods that have got code since the last call, whoever asked for it.
  virtual std::vector<std::pair<std::string, Tier>> take_new_code() { return {}; }
  // Those that its optimizing compiler has used since the last call.
  virtual std::set<std::string> take_intrinsics() { return {}; }
  // Why no profile can be edited. Empty if they can.
  virtual std::string profile_trouble() { return "the harness does not know this VM's profiles"; }
  // Null if it cannot be edited. It must not outlive `method`.
  virtual std::unique_ptr<Profile> profile_of(const VmMethod& /*method*/,
                                              const MethodInfo& /*info*/) {
    return nullptr;
  }

  // The calling thread's innermost frames of the classes that are wanted, up to the first that is
  // compiled. It needs Capabilities::shows_frames.
  virtual std::vector<RawFrame> interpreted_frames(
      const std::function<bool(const std::string& class_name)>& /*is_wanted*/, int /*depth*/) {
    return {};
  }

  // The records made since the last call.
  virtual std::vector<DeoptRecord> take_evidence() = 0;
  virtual std::unique_ptr<Prover> new_prover(OwnMethods own) = 0;

  // From now on, what a case writes to stderr goes there, and what the VM itself writes does not.
  virtual void divert_stderr(int fd) = 0;
  // Whether an allocation has failed since the last call. Only an interpreter need know.
  virtual bool has_filled_heap() = 0;
  // What orders the sets and maps of Set.of and Map.of, where it differs from process to process.
  virtual std::optional<int64_t> salt() const { return std::nullopt; }
  virtual void set_salt(int64_t /*salt*/) {}
  // Like JavaClass::register_native, for a class of the VM's own library.
  virtual void replace_native(const JavaClass& type, const char* name, const char* descriptor,
                              void* function) {
    type.register_native(name, descriptor, function);
  }

  // Otherwise Java code has called the worker, whose thread then cannot end as a main thread does.
  virtual bool was_created_here() const { return true; }
  // The handler runs on the thread that ends the VM, after the shutdown hooks. It may call Java.
  virtual void set_halt_handler(std::function<void(int status)> handler) = 0;
  // Runs the shutdown hooks and halts with the status 0, whatever a security manager says.
  virtual void shut_down() = 0;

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
