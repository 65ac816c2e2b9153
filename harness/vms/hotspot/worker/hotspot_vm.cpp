#include "harness/vms/hotspot/worker/hotspot_vm.h"

#include <algorithm>

#include "harness/model/java_version.h"
#include "harness/vms/hotspot/worker/embedding.h"
#include "harness/vms/hotspot/worker/vm_log.h"
#include "harness/vms/hotspot/worker/white_box.h"
#include "jni/tracing/tracing.h"

namespace deoptcheck {
namespace {

int compiler_level(Tier tier) { return tier == Tier::kBaseline ? kC1Level : kC2Level; }

std::string vm_property(const char* name) {
  shim::JvmtiMemory<char> value(shim::jvmti());
  shim::check(shim::jvmti()->GetSystemProperty(name, value.out()), name);
  return value.text();
}

// "1.8.0_472-internal" becomes "8.0.472".
std::string plain_version(JNIEnv* env) {
  const LocalFrame frame(env);
  const JavaClass system(env, "java/lang/System");
  auto* getter = system.static_method("getProperty", "(Ljava/lang/String;)Ljava/lang/String;");
  jobject text =
      env->CallStaticObjectMethod(system.get(), getter, env->NewStringUTF("java.version"));
  check_java(env, "reading java.version");
  std::string version = utf8_of(env, static_cast<jstring>(text));
  if (version.starts_with("1.")) version.erase(0, 2);
  std::ranges::replace(version, '_', '.');
  return version.substr(0, version.find_first_of("-+"));
}

// The VM warns of each native that our WhiteBox class leaves out.
WhiteBox open_white_box(JNIEnv* env) {
  const ScopedSilence silence;
  return WhiteBox(env);
}

class HotSpotVm : public Vm {
 public:
  HotSpotVm(const Start& start, EndingHandler on_ending)
      : embedded_(embed_hotspot(start, on_ending)),
        white_box_(open_white_box(embedded_.env)),
        log_(embedded_.options.log, embedded_.options.users_log) {
    const std::string name = vm_property("java.vm.name");
    const bool is_zero = name.find("Zero") != std::string::npos;
    const std::string version = plain_version(env());
    identity_ = {"hotspot", is_zero ? "zero" : "hotspot", version, feature_release(version)};
    identity_.can = {.keeps_code_across_tracing = identity_.release >= 17,
                     .logs_every_deoptimization = identity_.release > 8,
                     .enters_loops_on_request = identity_.release > 8};

    has_jit_ = !is_zero && white_box_.boolean_flag("UseCompiler").value_or(false);
    is_tiered_ = white_box_.boolean_flag("TieredCompilation").value_or(false);
    const bool is_server = name.find("Server") != std::string::npos;
    const int64_t top_level = white_box_.number_flag("TieredStopAtLevel").value_or(kC2Level);
    has_c1_ = has_jit_ && (is_tiered_ || !is_server);
    has_c2_ = has_jit_ && is_server && (!is_tiered_ || top_level >= kC2Level);
    has_osr_ = has_c2_ && white_box_.boolean_flag("UseOnStackReplacement").value_or(false);
    is_forced_ = has_jit_ && start.launch.compilation != Compilation::kVmDecides;
    if (is_forced_ && has_c2_) white_box_.wait_for_c2();
    allow_compiling(false);
    remove_compiler_logs();
  }

  JNIEnv* env() const override { return embedded_.env; }
  const VmIdentity& identity() const override { return identity_; }

  std::string why_not(Tier tier) const override {
    if (tier == Tier::kInterpreter) return "";
    if (tier == Tier::kAot) return "HotSpot has no ahead-of-time code";
    if (!has_jit_) return "the VM has no JIT compiler";
    if (tier == Tier::kTiered) return "";
    if (tier == Tier::kBaseline) return has_c1_ ? "" : "the VM has no baseline compiler (C1)";
    if (!has_c2_) return "the VM has no optimizing compiler (C2)";
    if (tier == Tier::kOptimized) return "";
    if (!has_osr_) return "the VM has no on-stack replacement";
    const bool can_force_osr = is_tiered_ || identity_.release >= 17;
    return can_force_osr ? "" : "before JDK 17, OSR can be forced only with tiered compilation";
  }

  void start_profiling(const VmMethod& method, Tier tier) override {
    // A profile keeps the setting that it was made under. With 0, the interpreter looks for
    // compiled code at every backward jump.
    constexpr const char* kLoopChecks = "Tier0BackedgeNotifyFreqLog";
    const auto usual = tier == Tier::kOsr ? white_box_.number_flag(kLoopChecks) : std::nullopt;
    if (usual) white_box_.set_number_flag(kLoopChecks, 0);
    if (has_c1_) {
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

  std::vector<DeoptRecord> take_evidence() override { return log_.take_records(); }

  void clean_up() override {
    remove_compiler_logs();
    log_.deliver();
  }

 private:
  void enqueue(const VmMethod& method, int level, int bci) {
    allow_compiling(true);
    white_box_.enqueue(method, level, bci);
    allow_compiling(false);
    if (!std::exchange(has_compiled_, true)) remove_compiler_logs();
  }

  // LogCompilation is what makes the VM record deoptimizations. While nothing compiles, that is
  // all that it does.
  void allow_compiling(bool allowed) {
    if (!is_forced_) return;
    const bool switches_log = !embedded_.options.logs_compilation;
    if (switches_log && allowed) white_box_.set_boolean_flag("LogCompilation", false);
    white_box_.set_boolean_flag("UseCompiler", allowed);
    if (switches_log && !allowed) white_box_.set_boolean_flag("LogCompilation", true);
  }

  void remove_compiler_logs() const {
    if (embedded_.options.users_log.empty()) unlink_compiler_logs();
  }

  EmbeddedHotSpot embedded_;
  WhiteBox white_box_;
  VmLog log_;
  VmIdentity identity_;
  bool has_jit_ = false;
  bool is_tiered_ = false;
  bool has_c1_ = false;
  bool has_c2_ = false;
  bool has_osr_ = false;
  bool is_forced_ = false;
  bool has_compiled_ = false;
};

}  // namespace

std::unique_ptr<Vm> create_hotspot_vm(const Start& start, EndingHandler on_ending) {
  return std::make_unique<HotSpotVm>(start, on_ending);
}

}  // namespace deoptcheck
