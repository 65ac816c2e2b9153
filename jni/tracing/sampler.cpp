#include "jni/tracing/sampler.h"

#include <algorithm>
#include <cstdio>

#include "jni/base/checked.h"
#include "jni/base/clocks.h"
#include "jni/tracing/recorder.h"

namespace deoptcheck::shim {

Sampler::Sampler(JNIEnv* env, std::chrono::microseconds interval) : interval_(interval) {
  env->GetJavaVM(&vm_);
  thread_ = std::thread([this] { run(); });
}

Sampler::~Sampler() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Sampler::run() {
  char name[] = "Sampling Profiler";
  JavaVMAttachArgs arguments{JNI_VERSION_1_6, name, nullptr};
  if (vm_->AttachCurrentThreadAsDaemon(reinterpret_cast<void**>(&env_), &arguments) != JNI_OK) {
    std::fputs("deoptcheck agent: the VM refused the sampling thread\n", stderr);
    return;
  }
  try {
    check(jvmti()->GetCurrentThread(&self_), "GetCurrentThread");
    using Clock = std::chrono::steady_clock;
    Clock::time_point due = Clock::now();
    do {
      take_round();
      // After a slow round the program gets some time to itself.
      due = std::max(due + interval_, Clock::now() + interval_ / 2);
    } while (wait_until(due));
    take_round();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "deoptcheck agent: sampling ended early: %s\n", error.what());
  }
  forget_threads_before(round_ + 1);
  vm_->DetachCurrentThread();
}

bool Sampler::wait_until(std::chrono::steady_clock::time_point due) {
  std::unique_lock lock(mutex_);
  return !wake_.wait_until(lock, due, [this] { return stopping_; });
}

void Sampler::take_round() {
  const LocalFrame frame(env_);
  jint count = 0;
  JvmtiMemory<jthread> all(jvmti());
  check(jvmti()->GetAllThreads(&count, all.out()), "GetAllThreads");
  ++round_;

  std::vector<jthread> moved;
  std::vector<Watched*> moved_watched;
  for (jthread thread : std::span(all.get(), count)) {
    if (env_->IsSameObject(thread, self_) == JNI_TRUE) continue;
    jlong cpu_nanos = 0;
    const jvmtiError clock_error = jvmti()->GetThreadCpuTime(thread, &cpu_nanos);
    if (clock_error == JVMTI_ERROR_THREAD_NOT_ALIVE) continue;
    const uint16_t id = trace_thread_id(env_, thread);
    if (id == 0) continue;
    Watched& watched = watched_[id];
    watched.id = id;
    watched.round = round_;
    // A thread that has not run still has the same stack.
    if (clock_error == JVMTI_ERROR_NONE && cpu_nanos == watched.cpu_nanos) continue;
    if (watched.first_cpu_nanos < 0) watched.first_cpu_nanos = cpu_nanos;
    watched.cpu_nanos = std::max(watched.cpu_nanos, cpu_nanos);
    moved.push_back(thread);
    moved_watched.push_back(&watched);
  }
  sample(moved, moved_watched);
  forget_threads_before(round_);
}

// One thread can be stopped by itself. For several, one stop of the whole VM is cheaper.
void Sampler::sample(std::span<const jthread> threads, std::span<Watched* const> watched) {
  const auto limit = static_cast<jint>(frames_.size());
  JvmtiMemory<jvmtiStackInfo> stacks(jvmti());
  const bool together = threads.size() > 1 && jvmti()->GetThreadListStackTraces(
                                                  static_cast<jint>(threads.size()), threads.data(),
                                                  limit, stacks.out()) == JVMTI_ERROR_NONE;
  for (size_t i = 0; i < threads.size(); ++i) {
    if (together && stacks.get()[i].frame_count < limit) {
      const jvmtiStackInfo& stack = stacks.get()[i];
      move_to(*watched[i], std::span(stack.frame_buffer, stack.frame_count));
    } else {
      sample_alone(threads[i], *watched[i]);
    }
  }
}

void Sampler::sample_alone(jthread thread, Watched& watched) {
  for (;; frames_.resize(frames_.size() * 4)) {
    const auto limit = static_cast<jint>(frames_.size());
    jint count = 0;
    if (jvmti()->GetStackTrace(thread, 0, limit, frames_.data(), &count) != JVMTI_ERROR_NONE) {
      return;
    }
    if (count < limit) return move_to(watched, std::span(frames_).first(count));
  }
}

void Sampler::move_to(Watched& watched, std::span<const jvmtiFrameInfo> frames) {
  const int64_t now = clock_nanos(CLOCK_MONOTONIC);
  const int64_t cpu = watched.cpu_nanos - watched.first_cpu_nanos;
  std::vector<jmethodID>& stack = watched.stack;
  auto frame = frames.rbegin();
  size_t shared = 0;
  for (; frame != frames.rend() && shared < stack.size() && stack[shared] == frame->method;
       ++frame) {
    ++shared;
  }
  for (; stack.size() > shared; stack.pop_back()) {
    record_sampled(env_, watched.id, stack.back(), profile::TraceAction::kExit, cpu, now);
  }
  for (; frame != frames.rend(); ++frame) {
    stack.push_back(frame->method);
    record_sampled(env_, watched.id, frame->method, profile::TraceAction::kEntry, cpu, now);
  }
}

void Sampler::forget_threads_before(uint64_t round) {
  for (auto entry = watched_.begin(); entry != watched_.end();) {
    Watched& watched = entry->second;
    if (watched.round >= round) {
      ++entry;
      continue;
    }
    move_to(watched, {});
    retire_thread(watched.id);
    entry = watched_.erase(entry);
  }
}

}  // namespace deoptcheck::shim
