#include "harness/vms/art/worker/art_vm.h"

#include <dlfcn.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "harness/vms/art/common/art_files.h"
#include "harness/vms/art/worker/art_calibration.h"
#include "harness/vms/art/worker/art_habits.h"
#include "harness/vms/art/worker/art_launch.h"
#include "harness/vms/art/worker/jit_control.h"
#include "support/files.h"

namespace deoptcheck {
namespace {

// Cases are compiled for the Java that every dexer and every Android version takes.
constexpr int kDexedRelease = 8;
// Each OSR entry costs a compilation, and a body may call a method with a loop a million times.
constexpr int kOsrEntriesPerRequest = 8;

// ART logs a frame as it becomes interpreted, at any time during a trace, so its word is enough.
class ArtProver : public Prover {
 public:
  ArtProver(Vm& vm, const char* evidence) : vm_(vm), evidence_(evidence) {}

  std::vector<FrameProof> after_stop(std::map<const MethodInfo*, int> /*exits*/) override {
    std::vector<FrameProof> proofs;
    for (DeoptRecord& record : vm_.take_evidence()) {
      if (record.trap_reason.empty()) proofs.push_back({std::move(record), evidence_});
    }
    return proofs;
  }

 private:
  Vm& vm_;
  const char* evidence_;
};

class ArtVm : public Vm {
 public:
  ArtVm(const Start& start, EndingHandler on_ending)
      : art_(launch_art(start)),
        helper_(art_.env, "deoptcheck/driver/Art"),
        layout_(art_.env, helper_),
        tracer_(art_.env, helper_, layout_, start.directory, start.launch.has_agent),
        on_ending_(on_ending),
        log_(fs::path(start.directory) / kArtLogName) {
    instance_ = this;
    install_tracer(tracer_);
    register_natives(start.launch);
    shim::JvmtiMemory<char> version(tracer_.jvmti());
    tracer_.jvmti()->GetSystemProperty("java.vm.version", version.out());
    identity_ = {"art", "art", version.text(), kDexedRelease};
    identity_.description = fmt::format("ART {}", identity_.version);
    identity_.options = art_.options;
    // Debuggable code uses no profile, and tracing ends the collection of code for good.
    const Launch& launch = start.launch;
    identity_.can = {.speculates = false,
                     .keeps_code_across_tracing = false,
                     .compiles_on_request = launch.compilation != Compilation::kVmDecides,
                     .frees_code = false,
                     .deoptimizes_at_any_exception = false,
                     .picks_compiler_on_request = has_habit(launch, kCompilesOnRequest),
                     .runs_class_files = false,
                     .enters_loops_after_setting_local = false,
                     .steps_through_last_throw = false};
    names_compiler_ = has_habit(launch, kNamesCompiler);
    tracer_.allow_small_buffers(has_habit(launch, kKeepsStartOfTrace));
    jit_is_ruled_out_ = std::ranges::count(launch.options, "-Xint") +
                            std::ranges::count(launch.options, "-Xusejit:false") >
                        0;
    has_jit_ = launch.compilation != Compilation::kNever && !jit_is_ruled_out_;
    if (!has_jit_ || !launch.has_agent) return;
    tracer_.step_once();
    tracer_.set_steps_while_tracing(!has_habit(launch, kTraceDeoptimizes));
    if (launch.compilation == Compilation::kVmDecides || !has_habit(launch, kCompilesOnRequest))
      return;
    has_jit_ = jit_.emplace(art_.env, helper_, layout_).has_jit();
    if (has_jit_) jit_->end_compiler_threads(art_.env);
  }

  Calibration calibrate() override {
    const std::lock_guard lock(mutex_);
    return calibrate_art(helper_, layout_, tracer_, log_, has_jit_);
  }

  const char* case_loader_class() const override { return "deoptcheck/driver/DexLoader"; }

  const VmIdentity& identity() const override { return identity_; }

  std::unique_ptr<Prover> new_prover(OwnMethods /*own*/) override {
    return std::make_unique<ArtProver>(*this, tracer_.steps_while_tracing()
                                                  ? "art-log+single-step-held"
                                                  : "art-log+single-step-once");
  }

  std::optional<Refusal> lack(Tier tier) const override {
    if (tier == Tier::kInterpreter) return std::nullopt;
    if (tier == Tier::kAot)
      return Refusal{Reason::kVmLacks,
                     "from Android 8, tracing never deoptimizes ahead-of-time code"};
    if (jit_is_ruled_out_) return Refusal{Reason::kRuledOut, "the VM has no JIT compiler"};
    if (!has_jit_)
      return Refusal{Reason::kJitOff,
                     "the VM's JIT compiler is off, though no --vm-option asked for that: look for "
                     "libart-compiler.so"};
    if (tier == Tier::kOptimized || tier == Tier::kTiered || jit_) return std::nullopt;
    if (tier == Tier::kBaseline && names_compiler_) return std::nullopt;
    return Refusal{Reason::kVmLacks,
                   fmt::format("this ART offers no way to force {} code", name_of(tier))};
  }

  // Debuggable code neither uses a profile nor inlines.
  void start_profiling(const VmMethod& /*method*/, Tier /*tier*/) override {}
  void set_inlining(const VmMethod& /*method*/, Inlining /*inlining*/) override {}

  bool compile(const VmMethod& method, Tier tier) override {
    {
      const std::lock_guard lock(mutex_);
      log_.shorten();
    }
    // With a threshold of 0 the next call compiles, and the log will tell whether it did.
    if (!jit_) return true;
    // Optimized code may be part of an OSR run, but the control that ends each run is not.
    if (tier == Tier::kBaseline) set_compiles_loops(JNI_FALSE);
    jit_->enter_interpreter(current_env(), method.id);
    compile_as(current_env(), method.id, tier);
    return jit_->enters_compiled_code(current_env(), method.id);
  }

  // ART enters OSR code only from an interpreted frame of a method that has ordinary code too, so
  // the compiling waits until the method has been entered.
  bool compile_loop(const VmMethod& method, int /*bci*/) override {
    set_compiles_loops(JNI_TRUE);
    jit_->enter_interpreter(current_env(), method.id);
    const std::lock_guard lock(mutex_);
    osr_entries_left_[method.id] = kOsrEntriesPerRequest;
    return true;
  }

  bool is_compiled(const VmMethod& method, Tier tier) override {
    return jit_ && tier != Tier::kOsr && jit_->enters_compiled_code(current_env(), method.id);
  }

  void discard_code(const VmMethod& method) override {
    if (jit_) jit_->enter_interpreter(current_env(), method.id);
  }

  std::vector<DeoptRecord> take_evidence() override {
    const std::lock_guard lock(mutex_);
    std::vector<DeoptRecord> records;
    const ArtTracer::Origin origin = tracer_.origin();
    size_t depth = 0;
    for (ArtDeopt& deopt : log_.parser().take_deopts()) {
      if (deopt.thread == origin.thread && deopt.record.trap_reason.empty()) {
        place(deopt.record, origin.stack, depth);
      }
      records.push_back(std::move(deopt.record));
    }
    return records;
  }

  // The process's own stderr is ART's log.
  void divert_stderr(int fd) override {
    JNIEnv* env = current_env();
    const LocalFrame frame(env);
    const JavaClass type(env, "java/io/FileDescriptor");
    jobject err =
        env->GetStaticObjectField(type.get(), type.static_field("err", "Ljava/io/FileDescriptor;"));
    env->SetIntField(err, type.field("descriptor", "I"), fd);
  }

  bool has_filled_heap() override {
    const std::lock_guard lock(mutex_);
    return log_.has_filled_heap();
  }

  bool was_created_here() const override { return art_.is_embedded; }
  void set_halt_handler(std::function<void(int)> handler) override {
    halt_handler_ = std::move(handler);
  }

  void shut_down() override {
    const JavaClass system(current_env(), "java/lang/System");
    current_env()->CallStaticVoidMethod(system.get(), system.static_method("exit", "(I)V"), 0);
    check_java(current_env(), "shutting the VM down");
  }

  void clean_up() override {}

 private:
  void register_natives(const Launch& launch) {
    helper_.register_native("prepareLoops", "()V", reinterpret_cast<void*>(on_loop_method_entered));
    JavaClass(current_env(), "java/lang/Runtime")
        .register_native("nativeExit", "(I)V", reinterpret_cast<void*>(on_exit));
    void* shim = ::dlopen(launch.shim.c_str(), RTLD_NOW);
    if (shim == nullptr) throw VmError(::dlerror());
    JavaClass(current_env(), "deoptcheck/Deopt")
        .register_native("throughNative", "(Ljava/util/function/IntSupplier;)I",
                         ::dlsym(shim, "Java_deoptcheck_Deopt_throughNative"));
  }

  void set_compiles_loops(jboolean value) {
    current_env()->SetStaticBooleanField(helper_.get(), helper_.static_field("compilesLoops", "Z"),
                                         value);
  }

  void compile_as(JNIEnv* env, jmethodID method, Tier tier) {
    {
      const std::lock_guard lock(mutex_);
      if (std::exchange(last_tier_, tier) != tier) log_.parser().assume_tier(tier);
    }
    jit_->compile(env, method, tier);
  }

  void prepare_loops(JNIEnv* env) {
    constexpr jint kCallerOfHook = 2;
    jmethodID method = nullptr;
    jlocation location = 0;
    tracer_.jvmti()->GetFrameLocation(nullptr, kCallerOfHook, &method, &location);
    {
      const std::lock_guard lock(mutex_);
      if (osr_entries_left_[method] == 0) return;
    }
    if (tracer_.tracing_mode() != shim::TracingMode::kOff) return;
    // This call is lost to ordinary code, but the next need not be.
    if (jit_->enters_compiled_code(env, method)) return jit_->enter_interpreter(env, method);
    compile_as(env, method, Tier::kOptimized);
    jit_->compile(env, method, Tier::kOsr);
    const std::lock_guard lock(mutex_);
    int& left = osr_entries_left_[method];
    left = std::max(0, left - 1);
  }

  // The log has no dex offsets. The stack at the start of tracing has, for a frame that is still
  // on the line where it stood then.
  void place(DeoptRecord& record, const std::vector<jvmtiFrameInfo>& stack, size_t& depth) {
    ArtMethods& methods = tracer_.methods();
    JNIEnv* env = current_env();
    Scope& scope = record.scopes.front();
    for (size_t i = depth; i < stack.size(); ++i) {
      if (methods.full_name(env, stack[i].method) != scope.method) continue;
      if (scope.line != 0 && methods.line_of(stack[i]) != scope.line) continue;
      scope.bci = static_cast<int>(stack[i].location);
      record.is_in_hook =
          i > 0 && methods.full_name(env, stack[i - 1].method) == "deoptcheck.driver.Hooks.at(I)V";
      depth = i + 1;
      return;
    }
  }

  static void JNICALL on_loop_method_entered(JNIEnv* env, jclass /*helper*/) {
    try {
      instance_->prepare_loops(env);
    } catch (const VmError&) {
      // The stack is all but full. The loop stays interpreted, and so proves nothing.
    }
  }
  static void JNICALL on_exit(JNIEnv* /*env*/, jclass /*runtime*/, jint status) {
    if (instance_->halt_handler_) instance_->halt_handler_(status);
    instance_->on_ending_(status);
  }

  static inline ArtVm* instance_ = nullptr;

  LaunchedArt art_;
  JavaClass helper_;
  ArtMethodLayout layout_;
  ArtTracer tracer_;
  EndingHandler on_ending_;
  VmIdentity identity_;
  std::function<void(int)> halt_handler_;
  bool jit_is_ruled_out_ = false;
  bool has_jit_ = false;
  bool names_compiler_ = false;
  std::optional<JitControl> jit_;

  std::mutex mutex_;
  std::map<jmethodID, int> osr_entries_left_;
  ArtLogFile log_;
  Tier last_tier_ = Tier::kOptimized;
};

}  // namespace

// ART waits for SIGQUIT on a thread of its own, and no other may take it.
void prepare_process_for_art() {
  sigset_t quit;
  sigemptyset(&quit);
  sigaddset(&quit, SIGQUIT);
  ::pthread_sigmask(SIG_BLOCK, &quit, nullptr);
}

std::unique_ptr<Vm> create_art_vm(const Start& start, EndingHandler on_ending) {
  return std::make_unique<ArtVm>(start, on_ending);
}

}  // namespace deoptcheck
