#pragma once

#include <jvmti.h>

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <span>
#include <thread>
#include <vector>

namespace deoptcheck::shim {

// While it lives, a thread of its own looks at the others' stacks, and records how each differs
// from the last look as exits and entries.
class Sampler {
 public:
  Sampler(JNIEnv* env, std::chrono::microseconds interval);
  ~Sampler();
  Sampler(const Sampler&) = delete;
  Sampler& operator=(const Sampler&) = delete;

 private:
  struct Watched {
    uint16_t id = 0;
    uint64_t round = 0;  // the last in which it was alive
    jlong first_cpu_nanos = -1;
    jlong cpu_nanos = -1;
    std::vector<jmethodID> stack;  // outermost first
  };

  void run();
  bool wait_until(std::chrono::steady_clock::time_point due);
  void take_round();
  void sample(std::span<const jthread> threads, std::span<Watched* const> watched);
  void sample_alone(jthread thread, Watched& watched);
  void move_to(Watched& watched, std::span<const jvmtiFrameInfo> frames);
  void forget_threads_before(uint64_t round);

  const std::chrono::microseconds interval_;
  JavaVM* vm_ = nullptr;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool stopping_ = false;

  // The sampling thread's own.
  JNIEnv* env_ = nullptr;
  jthread self_ = nullptr;
  uint64_t round_ = 0;
  std::map<uint16_t, Watched> watched_;
  std::vector<jvmtiFrameInfo> frames_{256};
  std::thread thread_;
};

}  // namespace deoptcheck::shim
