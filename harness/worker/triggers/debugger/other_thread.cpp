#include "harness/worker/triggers/debugger/other_thread.h"

namespace deoptcheck {
namespace {

const std::function<void()>* errand = nullptr;

void JNICALL run_errand(JNIEnv* /*env*/, jobject /*errand*/) { (*errand)(); }

std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    const LocalFrame frame(current_env());
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

OtherThread::OtherThread()
    : thread_({.longest_pause_seconds = 1e-9, .growth = 1}, 0, 1,
              [this](SideThread& /*self*/) { serve(); }) {}

OtherThread::~OtherThread() {
  const std::lock_guard lock(mutex_);
  must_end_ = true;
  changed_.notify_all();
}

void OtherThread::run(const std::function<void()>& work) {
  std::unique_lock lock(mutex_);
  work_ = &work;
  changed_.notify_all();
  // A thread that could not be attached has had its one action.
  while (!changed_.wait_for(lock, std::chrono::seconds(1), [this] { return work_ == nullptr; })) {
    if (thread_.actions() > 0) throw VmError("the harness's second thread has ended");
  }
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void OtherThread::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return work_ != nullptr || must_end_; });
    if (must_end_) return;
    failure_ = failure_of(*work_);
    work_ = nullptr;
    changed_.notify_all();
  }
}

bool has_virtual_threads(const Vm& vm) {
  constexpr int kFirstRelease = 21;
  return vm.identity().release >= kFirstRelease;
}

void run_on_virtual_thread(const std::function<void()>& work) {
  JNIEnv* env = current_env();
  const LocalFrame frame(env);
  const JavaClass type(env, "deoptcheck/driver/Errand");
  const JavaClass threads(env, "java/lang/Thread");
  std::exception_ptr failure;
  const std::function<void()> guarded = [&] { failure = failure_of(work); };
  if (std::exchange(errand, &guarded) == nullptr)
    type.register_native("run", "()V", reinterpret_cast<void*>(run_errand));
  jobject thread = env->CallStaticObjectMethod(
      threads.get(),
      threads.static_method("startVirtualThread", "(Ljava/lang/Runnable;)Ljava/lang/Thread;"),
      env->AllocObject(type.get()));
  check_java(env, "starting a virtual thread");
  // A case may have left this thread interrupted.
  do {
    env->CallVoidMethod(thread, threads.method("join", "()V"));
  } while (take_exception(env) != nullptr);
  if (failure) std::rethrow_exception(failure);
}

}  // namespace deoptcheck
