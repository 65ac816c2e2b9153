#pragma once

#include <condition_variable>
#include <functional>
#include <thread>

#include "harness/worker/vm/java.h"
#include "support/random.h"

namespace deoptcheck {

// A thread in the VM that acts at seeded moments, beside the case's own, until it is ended.
class SideThread {
 public:
  struct Pace {
    double longest_pause_seconds;
    double growth;  // of that limit, with each action
    bool rests_after_slow_action = false;
    double most_pause_seconds = 1e9;  // at which the growth ends
  };
  static constexpr int kWithoutEnd = 1 << 30;

  // It acts that many times, unless it is allowed more.
  SideThread(Pace pace, uint64_t seed, int allowed, std::function<void(SideThread& self)> action);
  ~SideThread() { end(); }
  SideThread(const SideThread&) = delete;
  SideThread& operator=(const SideThread&) = delete;

  // Gives what the VM refused it, if anything.
  std::string end();

  int actions() const { return actions_; }
  // Lets it go on until it has acted that many times in all.
  void allow(int actions);
  // It does not act while the lock is held.
  std::unique_lock<std::mutex> pause() { return std::unique_lock(cycle_); }
  // For the action. False if the thread is to end.
  bool wait(double longest_seconds);

 private:
  void run(JavaVM* vm, jthreadGroup group);
  bool wait_for_leave();

  Pace pace_;
  Random random_;
  std::function<void(SideThread&)> action_;
  GlobalRef group_;
  std::mutex cycle_;
  std::mutex orders_mutex_;
  std::condition_variable orders_changed_;
  bool must_stop_ = false;
  int allowed_;
  std::atomic<int> actions_{0};
  std::string failure_;
  std::thread thread_;
};

}  // namespace deoptcheck
