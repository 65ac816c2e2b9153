#include "harness/worker/trial/driver.h"

namespace deoptcheck {
namespace {

constexpr jint kNoSite = -1;

struct ArmedSite {
  jfieldID field = nullptr;
  std::atomic<int64_t> visits_left{0};
  shim::TraceRequest trace;
} armed;

void JNICALL visit_armed_site(JNIEnv* env, jclass hooks) {
  if (--armed.visits_left != 0) return;
  env->SetStaticIntField(hooks, armed.field, kNoSite);
  try {
    tracer().start_tracing(env, armed.trace);
  } catch (const std::exception& error) {
    shim::throw_java(env, "java/lang/InternalError", error.what());
  }
}

void JNICALL open_field(JNIEnv* env, jclass /*statics*/, jobject field) {
  if (auto* checks_off = env->GetFieldID(env->GetObjectClass(field), "override", "Z")) {
    env->SetBooleanField(field, checks_off, JNI_TRUE);
  }
}

// Compiled by themselves, these would take the case's methods into frames that are not its own.
bool is_plumbing(const std::string& class_name) {
  for (const char* part :
       {"$$Lambda", "java.lang.invoke.", ".reflect.", "deoptcheck.", "dalvik."}) {
    if (class_name.find(part) != std::string::npos) return true;
  }
  return false;
}

}  // namespace

Tier quickest_tier(const Vm& vm) {
  return vm.why_not(Tier::kBaseline).empty() ? Tier::kBaseline : Tier::kOptimized;
}

shim::TraceRequest trace_of(size_t records) {
  // The thread's CPU clock would cost a system call at each start.
  constexpr auto kClocks = profile::RecordClocks::kWall;
  return {.buffer_bytes = profile::kTraceHeaderBytes + records * profile::record_bytes(kClocks),
          .release_threads_when_full = true,
          .clocks = kClocks,
          .drops_results = true};
}

Driver::Driver(Vm& vm, Progress& progress, StdoutCapture& output)
    : vm_(vm),
      env_(vm.env()),
      progress_(progress),
      output_(output),
      hooks_(env_, "deoptcheck/driver/Hooks"),
      statics_(env_, "deoptcheck/driver/Statics"),
      program_(env_, "deoptcheck/driver/Program"),
      probes_(env_, "deoptcheck/driver/Probes"),
      armed_site_(hooks_.static_field("armedSite", "I")),
      visits_(hooks_.static_field("visits", "[I")),
      any_saved_(statics_.static_field("anySaved", "Z")),
      restore_(statics_.static_method("restore", "()V")),
      trace_probe_(probes_.static_method("returning", "()I")),
      control_(compilable_method(env_, probes_.static_method("recovered", "()V")).value()),
      hook_(compilable_method(env_, hooks_.static_method("at", "(I)V")).value()) {
  armed.field = armed_site_;
  hooks_.register_native("visitArmedSite", "()V", reinterpret_cast<void*>(visit_armed_site));
  statics_.register_native("open", "(Ljava/lang/reflect/Field;)V",
                           reinterpret_cast<void*>(open_field));
  vm.set_inlining(hook_, Inlining::kNever);
  // So that the compiler finds the call of the hook resolved.
  call_control_method();
}

void Driver::arm(int site, int64_t visit, const shim::TraceRequest& trace) {
  last_armed_site_ = site;
  armed.trace = trace;
  armed.visits_left = visit;
  env_->SetStaticIntField(hooks_.get(), armed_site_, site);
}

void Driver::disarm() { env_->SetStaticIntField(hooks_.get(), armed_site_, kNoSite); }

void Driver::begin_census(int site_count) {
  const LocalFrame frame(env_);
  jintArray visits = env_->NewIntArray(site_count);
  check_java(env_, "counting visits");
  env_->SetStaticObjectField(hooks_.get(), visits_, visits);
}

std::vector<jint> Driver::end_census() {
  const LocalFrame frame(env_);
  auto* array = static_cast<jintArray>(env_->GetStaticObjectField(hooks_.get(), visits_));
  if (array == nullptr) return {};
  env_->SetStaticObjectField(hooks_.get(), visits_, nullptr);
  std::vector<jint> visits(env_->GetArrayLength(array));
  env_->GetIntArrayRegion(array, 0, static_cast<jsize>(visits.size()), visits.data());
  return visits;
}

void Driver::set_hook_compiled(bool compiled) {
  if (!compiled) return vm_.discard_code(hook_);
  const Tier tier = quickest_tier(vm_);
  if (!vm_.is_compiled(hook_, tier)) vm_.compile(hook_, tier);
}

void Driver::restore_statics() {
  if (env_->GetStaticBooleanField(statics_.get(), any_saved_) == JNI_FALSE) return;
  env_->CallStaticVoidMethod(statics_.get(), restore_);
  check_java(env_, "restoring static fields");
}

void Driver::begin_program() {
  output_.take();
  env_->CallStaticVoidMethod(program_.get(), program_.static_method("begin", "()V"));
  check_java(env_, "starting the program");
}

std::optional<int> Driver::end_program() {
  env_->CallStaticVoidMethod(program_.get(), program_.static_method("end", "()V"));
  check_java(env_, "ending the program");
  if (env_->GetStaticBooleanField(program_.get(), program_.static_field("waitsForMain", "Z")) !=
      0) {
    throw CaseUnsupported("the program waits for its main thread to end, which here it never does");
  }
  if (env_->GetStaticBooleanField(program_.get(), program_.static_field("exited", "Z")) == 0) {
    return std::nullopt;
  }
  return env_->GetStaticIntField(program_.get(), program_.static_field("exitStatus", "I"));
}

int Driver::other_threads() {
  const jint count =
      env_->CallStaticIntMethod(program_.get(), program_.static_method("otherThreads", "()I"));
  return take_exception(env_) != nullptr ? 1 : count;
}

bool Driver::call_trace_probe(JNIEnv* env) const {
  env->CallStaticIntMethod(probes_.get(), trace_probe_);
  return take_exception(env) == nullptr;
}

void Driver::call_control_method() {
  env_->CallStaticVoidMethod(probes_.get(), control_.id);
  check_java(env_, "calling the control method");
}

void Driver::profile_library_method(jmethodID method) {
  if (method == nullptr || !profiled_.insert(method).second) return;
  if (is_plumbing(tracer().trace_method(env_, method).class_name)) return;
  if (const auto found = compilable_method(env_, method)) {
    vm_.start_profiling(*found, Tier::kOptimized);
  }
}

}  // namespace deoptcheck
