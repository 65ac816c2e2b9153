#include "harness/worker/trial/driver.h"

namespace deoptcheck {
namespace {

constexpr jint kNoSite = -1;

struct ArmedSite {
  jfieldID field = nullptr;
  std::atomic<int64_t> visits_left{0};
  std::function<void()> action;
  std::function<void()> sequel;
}& armed = *new ArmedSite;

void JNICALL visit_armed_site(JNIEnv* env, jclass hooks) {
  if (--armed.visits_left != 0) return;
  env->SetStaticIntField(hooks, armed.field, kNoSite);
  try {
    armed.action();
    if (armed.sequel) armed.sequel();
  } catch (const std::exception& error) {
    shim::throw_java(env, "java/lang/InternalError", error.what());
  }
}

Driver::VisitListener& visit_listener = *new Driver::VisitListener;

void JNICALL report_visit(JNIEnv* /*env*/, jclass /*hooks*/, jint site, jboolean is_due) {
  try {
    if (visit_listener) visit_listener(site, is_due == JNI_TRUE);
  } catch (const VmError&) {
    // The stack or the heap is all but full, so this visit proves nothing.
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
  return vm.lack(Tier::kBaseline) ? Tier::kOptimized : Tier::kBaseline;
}

shim::TraceRequest trace_of(size_t records) {
  // The thread's CPU clock would cost a system call at each start.
  constexpr auto kClocks = profile::RecordClocks::kWall;
  return {.buffer_bytes = profile::kTraceHeaderBytes + records * profile::record_bytes(kClocks),
          .release_threads_when_full = true,
          .clocks = kClocks,
          .drops_results = true};
}

Driver::Driver(Vm& vm, Launch launch, Progress& progress, Surroundings& surroundings)
    : vm_(vm),
      launch_(std::move(launch)),
      progress_(progress),
      surroundings_(surroundings),
      hooks_(current_env(), "deoptcheck/driver/Hooks"),
      probes_(current_env(), "deoptcheck/driver/Probes"),
      armed_site_(hooks_.static_field("armedSite", "I")),
      visits_(hooks_.static_field("visits", "[I")),
      steps_left_(hooks_.static_field("stepsLeft", "I")),
      reports_each_visit_(hooks_.static_field("reportsEachVisit", "Z")),
      trace_probe_(probes_.static_method("returning", "()I")) {
  if (!launch_.has_agent) return;
  control_ = compilable_method(current_env(), probes_.static_method("recovered", "()V")).value();
  hook_ = compilable_method(current_env(), hooks_.static_method("at", "(I)V")).value();
  armed.field = armed_site_;
  hooks_.register_native("visitArmedSite", "()V", reinterpret_cast<void*>(visit_armed_site));
  hooks_.register_native("reportVisit", "(IZ)V", reinterpret_cast<void*>(report_visit));
  vm.set_inlining(hook_, Inlining::kNever);
  // So that the compiler finds the call of the hook resolved.
  call_control_method();
}

void Driver::arm(int site, int64_t visit, const shim::TraceRequest& trace) {
  arm(site, visit, [trace] { tracer().start_tracing(current_env(), trace); });
}

void Driver::set_sequel(std::function<void()> sequel) { armed.sequel = std::move(sequel); }

void Driver::arm(int site, int64_t visit, std::function<void()> action) {
  last_armed_site_ = site;
  armed.action = std::move(action);
  armed.visits_left = visit;
  current_env()->SetStaticIntField(hooks_.get(), armed_site_, site);
}

void Driver::disarm() { current_env()->SetStaticIntField(hooks_.get(), armed_site_, kNoSite); }

void Driver::start_tracing_at(int site, const shim::TraceRequest& trace) {
  last_armed_site_ = site;
  tracer().start_tracing(current_env(), trace);
}

void Driver::begin_census(int site_count) {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  jintArray visits = env->NewIntArray(site_count);
  check_java(env, "counting visits");
  env->SetStaticObjectField(hooks_.get(), visits_, visits);
}

std::vector<jint> Driver::end_census() {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  auto* array = static_cast<jintArray>(env->GetStaticObjectField(hooks_.get(), visits_));
  if (array == nullptr) return {};
  env->SetStaticObjectField(hooks_.get(), visits_, nullptr);
  limit_steps(0);
  std::vector<jint> visits(env->GetArrayLength(array));
  env->GetIntArrayRegion(array, 0, static_cast<jsize>(visits.size()), visits.data());
  return visits;
}

void Driver::limit_steps(int32_t steps) {
  current_env()->SetStaticIntField(hooks_.get(), steps_left_, steps);
}

int32_t Driver::steps_left() const {
  return current_env()->GetStaticIntField(hooks_.get(), steps_left_);
}

void Driver::set_visit_listener(VisitListener listener) { visit_listener = std::move(listener); }

void Driver::make_due(int site, int32_t visits_from_now) {
  JNIEnv* env = current_env();
  auto* array = static_cast<jintArray>(env->GetStaticObjectField(hooks_.get(), visits_));
  const jint count = -visits_from_now;
  env->SetIntArrayRegion(array, site, 1, &count);
  env->DeleteLocalRef(array);
}

int32_t Driver::visits_past_due(int site) const {
  JNIEnv* env = current_env();
  auto* array = static_cast<jintArray>(env->GetStaticObjectField(hooks_.get(), visits_));
  jint count = 0;
  env->GetIntArrayRegion(array, site, 1, &count);
  env->DeleteLocalRef(array);
  return count;
}

void Driver::report_each_visit(bool reports) {
  current_env()->SetStaticBooleanField(hooks_.get(), reports_each_visit_,
                                       reports ? JNI_TRUE : JNI_FALSE);
}

void Driver::set_hook_compiled(bool compiled) {
  if (!compiled) return vm_.discard_code(hook_);
  const Tier tier = quickest_tier(vm_);
  if (!vm_.is_compiled(hook_, tier)) vm_.compile(hook_, tier);
}

bool Driver::call_trace_probe(JNIEnv* env) const {
  env->CallStaticIntMethod(probes_.get(), trace_probe_);
  return take_exception(env) == nullptr;
}

void Driver::call_control_method() {
  current_env()->CallStaticVoidMethod(probes_.get(), control_.id);
  check_java(current_env(), "calling the control method");
}

void Driver::profile_library_method(jmethodID method) {
  if (method == nullptr || !profiled_.insert(method).second) return;
  if (is_plumbing(tracer().trace_method(current_env(), method).class_name)) return;
  if (const auto found = compilable_method(current_env(), method)) {
    vm_.start_profiling(*found, Tier::kOptimized);
  }
}

}  // namespace deoptcheck
