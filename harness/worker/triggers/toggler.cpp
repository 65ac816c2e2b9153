#include "harness/worker/triggers/toggler.h"

namespace deoptcheck {
namespace {

constexpr double kLongestHoldSeconds = 100e-6;
constexpr size_t kToggleRecords = 4096;

// In the system's group, where a program that counts its own threads does not see it.
GlobalRef top_thread_group(JNIEnv* env) {
  const LocalFrame frame(env);
  jint count = 0;
  shim::JvmtiMemory<jthreadGroup> groups(tracer().jvmti());
  shim::check(tracer().jvmti()->GetTopThreadGroups(&count, groups.out()), "GetTopThreadGroups");
  return {env, groups.get()[0]};
}

}  // namespace

Toggler::Toggler(Trial& trial, Pace pace)
    : trial_(trial),
      pace_(pace),
      random_(trial.random().next()),
      group_(top_thread_group(current_env())) {
  JavaVM* vm = nullptr;
  current_env()->GetJavaVM(&vm);
  trial.witness().set_brief(
      {.watching = true, .recheck = true, .variant = trial.witness().brief().variant});
  thread_ = std::thread([this, vm] { run(vm, group_.get()); });
}

Toggler::~Toggler() {
  {
    const std::lock_guard lock(orders_mutex_);
    must_stop_ = true;
  }
  orders_changed_.notify_one();
  thread_.join();
  if (!failure_.empty()) trial_.observation().obstacle = {Reason::kSetUp, failure_};
  // The trace that was running when this began, if no toggle has come to stop it.
  tracer().stop_tracing(current_env());
  trial_.witness().set_brief({.variant = trial_.witness().brief().variant});
  trial_.record(trial_.witness().take_testimony());
}

void Toggler::run(JavaVM* vm, jthreadGroup group) {
  JNIEnv* env = nullptr;
  JavaVMAttachArgs arguments{JNI_VERSION_1_6, const_cast<char*>("deoptcheck toggler"), group};
  try {
    if (vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &arguments) != JNI_OK) {
      throw VmError("cannot attach the toggling thread");
    }
    while (wait_for_leave() && wait(pace_.longest_pause_seconds)) toggle(env);
  } catch (const std::runtime_error& error) {
    // A VM that the program is ending refuses too, and then nobody reads this.
    failure_ = error.what();
    toggles_ = std::numeric_limits<int>::max() / 2;
  }
  if (env != nullptr) vm->DetachCurrentThread();
}

void Toggler::toggle(JNIEnv* env) {
  const std::lock_guard lock(cycle_);
  const LocalFrame frame(env);
  tracer().start_tracing(env, trace_of(kToggleRecords));
  wait(kLongestHoldSeconds);
  tracer().stop_tracing(env);
  pace_.longest_pause_seconds *= pace_.growth;
  ++toggles_;
}

void Toggler::allow(int toggles) {
  {
    const std::lock_guard lock(orders_mutex_);
    if (std::exchange(allowed_, toggles) == toggles) return;
  }
  orders_changed_.notify_one();
}

bool Toggler::wait_for_leave() {
  std::unique_lock lock(orders_mutex_);
  orders_changed_.wait(lock, [this] { return must_stop_ || toggles_ < allowed_; });
  return !must_stop_;
}

bool Toggler::wait(double longest_seconds) {
  const std::chrono::nanoseconds delay(random_.below(static_cast<uint64_t>(longest_seconds * 1e9)));
  std::unique_lock lock(orders_mutex_);
  return !orders_changed_.wait_for(lock, delay, [this] { return must_stop_; });
}

}  // namespace deoptcheck
