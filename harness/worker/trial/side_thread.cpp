#include "harness/worker/trial/side_thread.h"

#include "harness/worker/trial/stopwatch.h"
#include "harness/worker/vm/tracer.h"

namespace deoptcheck {
namespace {

constexpr double kSlowActionSeconds = 5e-3;
constexpr double kRestsInAnAction = 4;

// In the system's group, where a program that counts its own threads does not see it.
GlobalRef top_thread_group(JNIEnv* env) {
  const LocalFrame frame(env);
  jint count = 0;
  shim::JvmtiMemory<jthreadGroup> groups(tracer().jvmti());
  shim::check(tracer().jvmti()->GetTopThreadGroups(&count, groups.out()), "GetTopThreadGroups");
  return {env, groups.get()[0]};
}

}  // namespace

SideThread::SideThread(Pace pace, uint64_t seed, int allowed,
                       std::function<void(SideThread&)> action)
    : pace_(pace),
      random_(seed),
      action_(std::move(action)),
      group_(top_thread_group(current_env())),
      allowed_(allowed) {
  JavaVM* vm = nullptr;
  current_env()->GetJavaVM(&vm);
  thread_ = std::thread([this, vm] { run(vm, group_.get()); });
}

std::string SideThread::end() {
  {
    const std::lock_guard lock(orders_mutex_);
    must_stop_ = true;
  }
  orders_changed_.notify_one();
  if (thread_.joinable()) thread_.join();
  return failure_;
}

void SideThread::run(JavaVM* vm, jthreadGroup group) {
  JNIEnv* env = nullptr;
  JavaVMAttachArgs arguments{JNI_VERSION_1_6, const_cast<char*>("deoptcheck toggler"), group};
  try {
    if (vm->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env), &arguments) != JNI_OK) {
      throw VmError("cannot attach the harness's second thread");
    }
    double rest_seconds = 0;
    while (wait_for_leave() && wait(std::max(pace_.longest_pause_seconds, rest_seconds))) {
      const std::lock_guard lock(cycle_);
      const LocalFrame frame(env);
      const Stopwatch acting(CLOCK_THREAD_CPUTIME_ID);
      action_(*this);
      const bool rests = pace_.rests_after_slow_action && acting.seconds() > kSlowActionSeconds;
      rest_seconds = rests ? kRestsInAnAction * acting.seconds() : 0;
      pace_.longest_pause_seconds =
          std::min(pace_.longest_pause_seconds * pace_.growth, pace_.most_pause_seconds);
      ++actions_;
    }
  } catch (const std::runtime_error& error) {
    // A VM that the program is ending refuses too, and then nobody reads this.
    failure_ = error.what();
    actions_ = kWithoutEnd;
  }
  if (env != nullptr) vm->DetachCurrentThread();
}

void SideThread::allow(int actions) {
  {
    const std::lock_guard lock(orders_mutex_);
    if (std::exchange(allowed_, actions) == actions) return;
  }
  orders_changed_.notify_one();
}

bool SideThread::wait_for_leave() {
  std::unique_lock lock(orders_mutex_);
  orders_changed_.wait(lock, [this] { return must_stop_ || actions_ < allowed_; });
  return !must_stop_;
}

bool SideThread::wait(double longest_seconds) {
  const std::chrono::nanoseconds delay(random_.below(static_cast<uint64_t>(longest_seconds * 1e9)));
  std::unique_lock lock(orders_mutex_);
  return !orders_changed_.wait_for(lock, delay, [this] { return must_stop_; });
}

}  // namespace deoptcheck
