#include "harness/vms/art/worker/art_calibration.h"

#include <sys/syscall.h>

#include "harness/vms/art/worker/art_habits.h"
#include "harness/vms/art/worker/art_launch.h"
#include "harness/vms/art/worker/jit_control.h"

namespace deoptcheck {
namespace {

constexpr const char* kKnownMethod = "deoptcheck.driver.Art.calibrate()V";
constexpr size_t kSmallTraceBytes = 1024;
constexpr int kCallsThatOverflow = 2000;

class ArtCalibrator : public shim::TracingObserver {
 public:
  ArtCalibrator(const JavaClass& helper, ArtMethodLayout& layout, ArtTracer& tracer,
                ArtLogFile& log)
      : env_(current_env()), helper_(helper), layout_(layout), tracer_(tracer), log_(log) {
    instance_ = this;
    helper.register_native("startTracing", "()V", reinterpret_cast<void*>(on_known_call));
    tracer.set_tracing_observer(this);
  }
  ~ArtCalibrator() override { tracer_.set_tracing_observer(nullptr); }
  ArtCalibrator(const ArtCalibrator&) = delete;
  ArtCalibrator& operator=(const ArtCalibrator&) = delete;

  Calibration run(bool has_jit) {
    try_trace();
    if (has_jit && found_.mismatch.empty()) try_log();
    if (has_jit && found_.mismatch.empty() && !art_mode_has("public")) try_jit_control();
    return std::move(found_);
  }

  void before_start(JNIEnv* /*env*/) override {}
  void after_start(JNIEnv* /*env*/) override {}
  void after_stop(JNIEnv* /*env*/, shim::Recording recording) override {
    recording_ = std::move(recording);
  }

 private:
  void trace_calls(int calls) {
    tracer_.start_tracing(env_, {.buffer_bytes = kSmallTraceBytes});
    for (int call = 0; call < calls; ++call) helper_.call("markTrace");
    tracer_.stop_tracing(env_);
  }

  bool has_starter() const {
    return std::ranges::count(recording_.records, kStarterThread, &profile::TraceRecord::thread) >
           0;
  }

  // A trace with no record at all is the VM's fault.
  void try_trace() {
    tracer_.set_steps_while_tracing(false);
    trace_calls(1);
    found_.mismatch = recording_.trouble;
    if (!recording_.records.empty() && !has_starter()) {
      found_.mismatch =
          "its trace has records, but none for deoptcheck.driver.Art.markTrace, by which the "
          "harness finds its own thread";
    }
    tracer_.allow_small_buffers(true);
    trace_calls(kCallsThatOverflow);
    tracer_.allow_small_buffers(false);
    if (has_starter()) found_.habits.emplace_back(kKeepsStartOfTrace);
    const bool is_cut = has_starter() && std::ssize(recording_.records) < kCallsThatOverflow;
    if (is_cut && !recording_.summary.overflowed && found_.mismatch.empty())
      found_.mismatch = "its trace does not say data-file-overflow=true when its buffer is full";
  }

  std::vector<ArtDeopt> toggle_in_known_method(bool holds_step) {
    tracer_.set_steps_while_tracing(holds_step);
    log_.parser().take_deopts();
    helper_.call("calibrate");
    tracer_.stop_tracing(env_);
    std::vector<ArtDeopt> deopts = log_.parser().take_deopts();
    std::erase_if(deopts, [](const ArtDeopt& deopt) {
      return deopt.record.scopes.front().method != kKnownMethod;
    });
    return deopts;
  }

  // A step in the known method shows, without the log, that its frame is interpreted.
  void try_log() {
    std::vector<ArtDeopt> deopts = toggle_in_known_method(false);
    if (!deopts.empty() && !art_mode_has("hold-step"))
      found_.habits.emplace_back(kTraceDeoptimizes);
    if (log_.parser().names_compiler()) found_.habits.emplace_back(kNamesCompiler);
    if (log_.parser().was_refused(kKnownMethod)) return;
    if (!log_.parser().was_compiled(kKnownMethod)) {
      found_.mismatch =
          R"(its log has no line "JIT added" for a known method. If it has no JIT, give )"
          "--vm-option=-Xint";
      return;
    }
    known_ = helper_.static_method("calibrate", "()V");
    jvmtiEventCallbacks callbacks{};
    callbacks.SingleStep = on_step;
    tracer_.jvmti()->SetEventCallbacks(&callbacks, sizeof callbacks);
    if (deopts.empty()) deopts = toggle_in_known_method(true);
    tracer_.jvmti()->SetEventCallbacks(nullptr, 0);
    if (deopts.empty() && has_stepped_) {
      found_.mismatch = R"(a known frame left compiled code, but its log has no "Deopting:" and )"
                        R"("Deoptimizing stack:" for it)";
    } else if (!deopts.empty() && deopts.front().thread != ::syscall(SYS_gettid)) {
      found_.mismatch = "its log does not give the id of the thread that was deoptimized";
    }
  }

  void try_jit_control() {
    JitControl jit(env_, helper_, layout_);
    if (!jit.fits() || !jit.has_jit()) return;
    jit.end_compiler_threads(env_);
    jmethodID method = helper_.static_method("requested", "()V");
    for (const Tier tier : {Tier::kBaseline, Tier::kOptimized}) {
      jit.enter_interpreter(env_, method);
      if (jit.enters_compiled_code(env_, method)) return;
      jit.compile(env_, method, tier);
      if (!jit.enters_compiled_code(env_, method) &&
          !log_.parser().was_refused("deoptcheck.driver.Art.requested()V")) {
        return;
      }
    }
    found_.habits.emplace_back(kCompilesOnRequest);
  }

  static void JNICALL on_known_call(JNIEnv* env, jclass /*helper*/) {
    instance_->tracer_.start_tracing(env, {.buffer_bytes = kSmallTraceBytes});
  }
  static void JNICALL on_step(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jthread /*thread*/,
                              jmethodID method, jlocation /*location*/) {
    if (method == instance_->known_) instance_->has_stepped_ = true;
  }

  static inline ArtCalibrator* instance_ = nullptr;

  JNIEnv* env_;
  const JavaClass& helper_;
  ArtMethodLayout& layout_;
  ArtTracer& tracer_;
  ArtLogFile& log_;
  shim::Recording recording_;
  jmethodID known_ = nullptr;
  bool has_stepped_ = false;
  Calibration found_;
};

}  // namespace

Calibration calibrate_art(const JavaClass& helper, ArtMethodLayout& layout, ArtTracer& tracer,
                          ArtLogFile& log, bool has_jit) {
  const bool steps = tracer.steps_while_tracing();
  Calibration found = ArtCalibrator(helper, layout, tracer, log).run(has_jit);
  tracer.set_steps_while_tracing(steps);
  return found;
}

}  // namespace deoptcheck
