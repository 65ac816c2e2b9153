#include "harness/vms/hotspot/worker/hotspot_vm.h"

#include <algorithm>
#include <atomic>
#include <thread>

#include "harness/model/java_version.h"
#include "harness/vms/hotspot/worker/compiler_logs.h"
#include "harness/vms/hotspot/worker/compilers.h"
#include "harness/vms/hotspot/worker/embedding.h"
#include "harness/vms/hotspot/worker/hotspot_calibration.h"
#include "harness/vms/hotspot/worker/hotspot_prover.h"
#include "harness/vms/hotspot/worker/live_frames.h"
#include "harness/vms/hotspot/worker/profiles.h"
#include "harness/vms/hotspot/worker/salt.h"
#include "harness/vms/hotspot/worker/vm_log.h"
#include "harness/vms/hotspot/worker/white_box.h"
#include "harness/worker/trial/stopwatch.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck {
namespace {

int compiler_level(Tier tier) { return tier == Tier::kBaseline ? kC1Level : kC2Level; }

std::string system_property(const char* name) {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  const JavaClass system(env, "java/lang/System");
  auto* getter = system.static_method("getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jobject text = env->CallStaticObjectMethod(system.get(), getter, env->NewStringUTF(name));
  check_java(env, name);
  return utf8_of(env, static_cast<jstring>(text));
}

// "1.8.0_472-internal" becomes "8.0.472".
std::string plain_version() {
  std::string version = system_property("java.version");
  if (version.starts_with("1.")) version.erase(0, 2);
  std::ranges::replace(version, '_', '.');
  return version.substr(0, version.find_first_of("-+"));
}

VmIdentity identify_hotspot() {
  const bool is_zero = system_property("java.vm.name").find("Zero") != std::string::npos;
  const std::string version = plain_version();
  const int release = feature_release(version);
  return {"hotspot",
          is_zero ? "zero" : "hotspot",
          version,
          release,
          {.keeps_code_across_tracing = release >= 17,
           .logs_every_deoptimization = release > 8,
           .enters_loops_on_request = release > 8,
           .shows_frames = release > 8 && sizeof(void*) == sizeof(jlong),
           .has_two_debuggers = release > 8 && release < 16,
           .shows_removed_locks = system_property("jdk.debug").find("debug") == std::string::npos}};
}

std::string describe_build() {
  const std::string level = system_property("jdk.debug");
  return fmt::format("{} {} ({}{}{}), by {}", system_property("java.vm.name"),
                     system_property("java.vm.version"), level, level.empty() ? "" : ", ",
                     system_property("java.vm.info"), system_property("java.vm.vendor"));
}

// The VM warns of each native that our WhiteBox class leaves out.
WhiteBox open_white_box(JNIEnv* env) {
  const ScopedSilence silence;
  return WhiteBox(env);
}

class HotSpotVm : public Vm {
 public:
  HotSpotVm(const Launch& launch, EmbeddedHotSpot embedded)
      : launch_(launch),
        embedded_(std::move(embedded)),
        white_box_(open_white_box(embedded_.env)),
        log_(embedded_.options.log, embedded_.options.users_log),
        compiler_logs_(!embedded_.options.users_log.empty()),
        identity_(identify_hotspot()),
        compilers_(white_box_, system_property("java.vm.name"), identity_.release, launch.options),
        salt_(read_salt(identity_.release)) {
    instance_ = this;
    identity_.description = describe_build();
    identity_.options = embedded_.options.words;
    compiles_in_background_ = white_box_.boolean_flag("BackgroundCompilation").value_or(false);
    const Compilation compilation = launch.compilation;
    is_forced_ = !lack(Tier::kTiered) &&
                 (compilation == Compilation::kForced || compilation == Compilation::kForcedLoops);
    if (is_forced_ && !lack(Tier::kOptimized)) white_box_.wait_for_c2();
    allow_compiling(false);
    compiler_logs_.find();
    if (compilation == Compilation::kNever || is_forced_) watch_heap();
  }

  const VmIdentity& identity() const override { return identity_; }
  Calibration calibrate() override { return {mismatch_in_hotspot_log(*this, white_box_, launch_)}; }
  std::optional<Refusal> lack(Tier tier) const override { return compilers_.lack(tier); }

  void start_profiling(const VmMethod& method, Tier tier) override {
    // A profile keeps the setting that it was made under. With 0, the interpreter looks for
    // compiled code at every backward jump.
    constexpr const char* kLoopChecks = "Tier0BackedgeNotifyFreqLog";
    const auto usual = tier == Tier::kOsr ? white_box_.number_flag(kLoopChecks) : std::nullopt;
    if (usual) white_box_.set_number_flag(kLoopChecks, 0);
    if (!lack(Tier::kBaseline)) {
      enqueue(method, kProfilingLevel, kMethodEntryBci);
    } else {
      white_box_.mark_profiled(method);
    }
    if (usual) white_box_.set_number_flag(kLoopChecks, *usual);
  }

  void set_inlining(const VmMethod& method, Inlining inlining) override {
    white_box_.set_inlining(method, inlining);
  }

  bool compile(const VmMethod& method, Tier tier) override {
    enqueue(method, compiler_level(tier), kMethodEntryBci);
    return is_compiled(method, tier);
  }

  bool compile_loop(const VmMethod& method, int bci) override {
    enqueue(method, kC2Level, bci);
    return is_compiled(method, Tier::kOsr);
  }

  bool is_compiled(const VmMethod& method, Tier tier) override {
    return white_box_.level_of(method, tier == Tier::kOsr) == compiler_level(tier);
  }

  void discard_code(const VmMethod& method) override {
    for (const bool osr : {false, true}) {
      if (white_box_.level_of(method, osr) != 0) white_box_.deoptimize(method, osr);
    }
  }

  void compile_in_background() override {
    const std::string options =
        fmt::format("{}", fmt::join(with_environment(launch_.options), " "));
    for (const char* word : {"-Xbatch", "-Xcomp", "BackgroundCompilation", "CompilerDirectives",
                             "WhiteBoxAPI", "-XX:Flags"}) {
      if (options.find(word) != std::string::npos) return;
    }
    const ScopedSilence silence;
    white_box_.compile_in_background();
    compiles_in_background_ = true;
  }

  std::vector<CompilerLogs::Report> take_reports() override {
    std::vector<CompilerLogs::Report> reports = compiler_logs_.take_reports();
    if (!std::exchange(expects_report_, false) || !reports.empty()) return reports;
    // The VM starts compiler threads as it needs them.
    compiler_logs_.find();
    return compiler_logs_.take_reports();
  }
  std::vector<std::pair<std::string, Tier>> take_new_code() override {
    std::vector<std::pair<std::string, Tier>> all = log_.take_new_code();
    for (const auto& [method, tier] : all) expects_report_ |= tier != Tier::kBaseline;
    return all;
  }

  std::set<std::string> take_intrinsics() override { return compiler_logs_.take_intrinsics(); }

  std::string profile_trouble() override { return profiles().trouble(); }
  std::unique_ptr<Profile> profile_of(const VmMethod& method, const MethodInfo& info) override {
    return profiles().of(method, info);
  }

  std::vector<RawFrame> interpreted_frames(const std::function<bool(const std::string&)>& is_wanted,
                                           int depth) override {
    if (!live_frames_) live_frames_.emplace();
    return live_frames_->read(is_wanted, depth);
  }

  std::vector<DeoptRecord> take_evidence() override {
    std::vector<DeoptRecord> records = log_.take_records();
    for (DeoptRecord& record : records) {
      if (record.tier != Tier::kBaseline) record.code = compiler_logs_.report_of(record.compile_id);
    }
    return records;
  }
  std::unique_ptr<Prover> new_prover(OwnMethods own) override {
    return new_hotspot_prover(*this, std::move(own));
  }

  void divert_stderr(int fd) override { ::dup2(fd, STDERR_FILENO); }
  bool has_filled_heap() override { return has_filled_heap_.exchange(false); }
  std::optional<int64_t> salt() const override { return salt_; }
  void set_salt(int64_t salt) override {
    if (salt_) write_salt(*(salt_ = salt));
  }

  // The VM warns of it.
  void replace_native(const JavaClass& type, const char* name, const char* descriptor,
                      void* function) override {
    const ScopedSilence silence;
    type.register_native(name, descriptor, function);
  }

  void set_halt_handler(std::function<void(int)> handler) override {
    halt_handler_ = std::move(handler);
    replace_native(JavaClass(current_env(), "java/lang/Shutdown"), "halt0", "(I)V",
                   reinterpret_cast<void*>(on_halt));
  }

  void shut_down() override {
    const JavaClass shutdown(current_env(), "java/lang/Shutdown");
    current_env()->CallStaticVoidMethod(shutdown.get(), shutdown.static_method("exit", "(I)V"), 0);
    check_java(current_env(), "shutting the VM down");
  }

  void clean_up() override {
    compiler_logs_.find();
    log_.deliver();
  }

 private:
  static void JNICALL on_halt(JNIEnv* /*env*/, jclass /*shutdown*/, jint status) {
    instance_->halt_handler_(status);
    instance_->embedded_.halt(status);
  }

  static void JNICALL on_exhausted(jvmtiEnv* /*jvmti*/, JNIEnv* /*env*/, jint flags,
                                   const void* /*reserved*/, const char* description) {
    // An array that no heap could hold is refused at every tier.
    const bool is_array_limit =
        description != nullptr && std::string_view(description).starts_with("Requested array size");
    if ((flags & JVMTI_RESOURCE_EXHAUSTED_JAVA_HEAP) != 0 && !is_array_limit)
      instance_->has_filled_heap_ = true;
  }

  static void watch_heap() {
    jvmtiEnv* jvmti = tracer().new_jvmti();
    jvmtiCapabilities wanted{};
    wanted.can_generate_resource_exhaustion_heap_events = 1;
    jvmtiEventCallbacks callbacks{};
    callbacks.ResourceExhausted = on_exhausted;
    shim::check(jvmti->AddCapabilities(&wanted), "AddCapabilities");
    shim::check(jvmti->SetEventCallbacks(&callbacks, sizeof callbacks), "SetEventCallbacks");
    shim::check(
        jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_RESOURCE_EXHAUSTED, nullptr),
        "SetEventNotificationMode");
  }

  void enqueue(const VmMethod& method, int level, int bci) {
    // The VM says so if it declines.
    const ScopedSilence silence;
    allow_compiling(true);
    white_box_.enqueue(method, level, bci);
    constexpr double kLongestQueueSeconds = 10;
    for (const Stopwatch waited; compiles_in_background_ && white_box_.is_queued(method) &&
                                 waited.seconds() < kLongestQueueSeconds;) {
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    allow_compiling(false);
    if (!std::exchange(has_compiled_, true)) compiler_logs_.find();
    expects_report_ |= level == kC2Level;
  }

  void allow_compiling(bool allowed) {
    if (is_forced_) white_box_.set_boolean_flag("UseCompiler", allowed);
  }

  const Profiles& profiles() {
    return profiles_ ? *profiles_ : profiles_.emplace(*this, white_box_);
  }

  static inline HotSpotVm* instance_ = nullptr;

  Launch launch_;
  EmbeddedHotSpot embedded_;
  WhiteBox white_box_;
  VmLog log_;
  CompilerLogs compiler_logs_;
  std::optional<Profiles> profiles_;
  std::optional<LiveFrames> live_frames_;
  VmIdentity identity_;
  Compilers compilers_;
  std::optional<int64_t> salt_;
  std::function<void(int)> halt_handler_;
  std::atomic<bool> has_filled_heap_ = false;
  bool is_forced_ = false;
  bool compiles_in_background_ = false;
  bool has_compiled_ = false;
  bool expects_report_ = false;
};

}  // namespace

std::unique_ptr<Vm> create_hotspot_vm(const Start& start, EndingHandler on_ending) {
  return std::make_unique<HotSpotVm>(start.launch, embed_hotspot(start, on_ending));
}

std::unique_ptr<Vm> adopt_hotspot_vm(const Launch& launch, EmbeddedHotSpot running) {
  return std::make_unique<HotSpotVm>(launch, std::move(running));
}

}  // namespace deoptcheck
