#include "harness/worker/trial/launched_program.h"

#include "harness/worker/vm/java_values.h"

namespace deoptcheck {

LaunchedProgram::LaunchedProgram(Trial& trial, Phase phase, Variant variant,
                                 const std::vector<int>& live_sites)
    : trial_(trial),
      phase_(phase),
      scene_{trial.body(), trial.index().manifest(), trial.driver().surroundings(),
             [this] { return classes_.initialized(); }},
      classes_(trial.driver(), trial.body(), trial.index(), variant, live_sites) {
  for (const auto& observe : kObservers) observers_.push_back(observe(scene_));
  Witness::Brief brief = trial.firing_brief();
  brief.variant = variant;
  brief.recheck = true;
  trial.witness().set_brief(brief);
}

LaunchedProgram::~LaunchedProgram() { trial_.driver().on_halt = nullptr; }

void LaunchedProgram::run(Moments moments) {
  JNIEnv* env = current_env();
  const Surroundings& surroundings = scene_.surroundings;
  moments_ = std::move(moments);
  Driver& driver = trial_.driver();
  driver.on_halt = [this](int status) { conclude(status); };
  trial_.vm().set_halt_handler([&driver](int status) {
    if (driver.on_halt) driver.on_halt(status);
  });
  surroundings.launch();
  driver.heap().keep();
  trial_.begin_step(phase_);
  clock_ = Stopwatch();
  call_main(env);
  jthrowable thrown = take_exception(env);
  {
    const std::lock_guard lock(mutex_);
    driver.heap().release();
    if (thrown != nullptr) thrown_ = GlobalRef(env, thrown);
    moments_.after_main();
  }
  if (thrown != nullptr) surroundings.dispatch(thrown);
  end_main_thread();
  trial_.vm().shut_down();
  throw VmError("the VM did not shut down");
}

// Leaves an exception pending.
void LaunchedProgram::call_main(JNIEnv* env) {
  const Entry& entry = trial_.entry();
  const Value& given = trial_.body().arguments.front().front();
  const jvalue arguments = to_java(env, given, given.type);
  jclass type = classes_.load(scene_.manifest.entry_class);
  if (env->ExceptionCheck() == JNI_TRUE) return;
  const auto find = entry.is_static ? &JNIEnv::GetStaticMethodID : &JNIEnv::GetMethodID;
  auto* main = (env->*find)(type, entry.name.c_str(), entry.descriptor.c_str());
  if (main == nullptr) return;
  moments_.before_main();
  if (entry.is_static) return env->CallStaticVoidMethodA(type, main, &arguments);
  auto* constructor = env->GetMethodID(type, "<init>", "()V");
  jobject instance = constructor != nullptr ? env->NewObject(type, constructor) : nullptr;
  if (instance != nullptr) env->CallVoidMethodA(instance, main, &arguments);
}

// This thread goes on as another, which waits for the program's.
void LaunchedProgram::end_main_thread() const {
  const bool ends = trial_.vm().was_created_here();
  if (ends) {
    JavaVM* vm = nullptr;
    current_env()->GetJavaVM(&vm);
    JavaVMAttachArgs named{JNI_VERSION_1_6, const_cast<char*>("DestroyJavaVM"), nullptr};
    void* unused = nullptr;
    if (vm->DetachCurrentThread() != JNI_OK) throw VmError("cannot end the main thread");
    if (vm->AttachCurrentThread(&unused, &named) != JNI_OK) {
      Observation& last = trial_.driver().last_words.emplace();
      last.obstacle = {Reason::kSetUp, "after main, the VM had no room for a thread to wait with"};
      last.worker_is_spent = true;
      trial_.driver().leave();
    }
  }
  while (!scene_.surroundings.join_other_threads()) {
    if (!ends)
      throw CaseUnsupported(
          "the program waits for its main thread to end, which here it never does");
  }
}

void LaunchedProgram::conclude(int status) {
  // It stays locked, since the other threads must leave the trial alone from now on.
  mutex_.lock();
  if (std::exchange(has_halted_, true)) return;
  JNIEnv* env = current_env();
  trial_.driver().heap().release();
  Observation& observed = trial_.observation();
  observed.first_call_seconds = clock_.seconds();
  observed.worker_is_spent = true;
  try {
    const LocalFrame frame(env);
    moments_.before_halt();
    const int mode_at_end = static_cast<int>(tracer().tracing_mode());
    tracer().stop_tracing(env);
    Testimony testimony = trial_.witness().take_testimony();
    if (mode_at_end != 0 && !testimony.modes.empty()) testimony.modes.back().after = mode_at_end;
    trial_.record(testimony);
    if (phase_ == Phase::kAsItIs) {
      for (const OwnDeopt& own : trial_.take_spontaneous_deopts()) trial_.record(own.deopt);
    }

    SeenOutcome seen;
    seen.occasion.is_first = true;
    seen.position = {phase_, "", 1};
    const Call call{.thrown = static_cast<jthrowable>(thrown_.get()), .exit_status = status};
    for (const auto& observer : observers_) observer->after(env, call, seen);
    observed.outcomes.push_back(std::move(seen));
    observed.compared_calls = 1;
  } catch (const std::runtime_error& error) {
    observed.obstacle = {Reason::kSetUp, error.what()};
  }
  trial_.driver().last_words = trial_.finish();
}

}  // namespace deoptcheck
