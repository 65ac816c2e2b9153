#pragma once

// deoptcheck as a library. It needs C++17. Bad input or set-up is a std::runtime_error.

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

struct JNIEnv_;

#pragma GCC visibility push(default)
namespace deoptcheck::embed {

// ---- Cases, run as `deoptcheck run` runs them: each VM is in a process of its own.

// Each has the meaning of the flag of that name. An empty one leaves the flag's default.
struct GateOptions {
  std::vector<std::string> vms;
  std::vector<std::string> vm_options;
  std::vector<std::string> tiers;
  std::vector<std::string> triggers;
  std::string compile_with;
  std::uint64_t seed = 1;
  double timeout_seconds = 0;
};

// A case that is bad, or that the VM cannot run, has one run, with no check, tier or trigger.
struct RunName {
  std::string case_name;
  std::string case_path;
  std::string check;
  std::string tier;
  std::string trigger;
  std::string vm;
};

enum class Verdict { kPass, kFail, kCrash, kTimeout, kUnproven, kSkipped, kError };

struct Result {
  Verdict verdict = Verdict::kError;
  std::int64_t proven_deopts = 0;
  std::string explanation;  // the verdict, what went wrong, and the command that repeats it
};

// The plan for some cases.
class Gate {
 public:
  // With no paths, the built-in cases. Throws if a VM does not start, or if there is no run.
  explicit Gate(const std::vector<std::string>& paths, const GateOptions& options = {});
  ~Gate();

  const std::vector<RunName>& runs() const;
  // Makes runs()[index]. Several threads may call it at once.
  Result run(std::size_t index);

 private:
  struct __attribute__((visibility("hidden"))) State;
  std::unique_ptr<State> state_;
};

// ---- A VM in this process, for tests written by hand.

struct VmOptions {
  std::string vm;  // as for --vm
  std::vector<std::string> vm_options;
  std::vector<std::string> class_path;
};

enum class Tier { kBaseline, kOptimized };

// null and void are nullptr; byte, short and char are int32_t; an array is its JSON text.
using Value =
    std::variant<std::nullptr_t, bool, std::int32_t, std::int64_t, float, double, std::string>;

// Thrown when a Java method throws.
class JavaException : public std::runtime_error {
 public:
  JavaException(std::string class_name, const std::string& text)
      : std::runtime_error(text), class_name_(std::move(class_name)) {}
  const std::string& class_name() const { return class_name_; }

 private:
  std::string class_name_;
};

// The VM's own record that a compiled frame became an interpreted one.
struct Deopt {
  std::string method;  // the one that the frame was compiled for, as in Counter.sum(I)I
  int bci = -1;        // -1 if the VM does not tell
  Tier from = Tier::kOptimized;
  std::string reason;  // the VM's, if it deoptimized of its own accord
};

// A static method.
class Method {
 public:
  Value call(const std::vector<Value>& args = {}) const;
  // Profiles the method with these arguments and compiles it. Throws if the VM does not.
  void compile(Tier tier, const std::vector<Value>& args = {}, int warmup_calls = 2000) const;
  bool is_compiled(Tier tier) const;

 private:
  friend class Vm;
  struct __attribute__((visibility("hidden"))) State;
  explicit Method(std::shared_ptr<const State> state) : state_(std::move(state)) {}
  std::shared_ptr<const State> state_;
};

// It compiles only what it is told to. It and its methods are for the thread that started it.
class Vm {
 public:
  // JNI allows a process one VM, ever. Later calls give the same one, or throw if the options
  // differ.
  static Vm& start(const VmOptions& options = {});
  Vm(const Vm&) = delete;
  Vm& operator=(const Vm&) = delete;

  // As in method("com.acme.Counter", "sum", "(I)I").
  Method method(const std::string& class_name, const std::string& name,
                const std::string& descriptor);
  // What VMDebug.getMethodTracingMode() gives.
  int tracing_mode() const;
  // Those since the last call.
  std::vector<Deopt> take_deopts();
  JNIEnv_* env() const;

 private:
  Vm() = default;
};

// Holds method tracing on for as long as it lives. Guards may nest.
class ScopedTracing {
 public:
  explicit ScopedTracing(Vm& vm);
  ~ScopedTracing();
  ScopedTracing(const ScopedTracing&) = delete;
  ScopedTracing& operator=(const ScopedTracing&) = delete;

 private:
  JNIEnv_* env_;
  bool has_started_;
};

}  // namespace deoptcheck::embed
#pragma GCC visibility pop
