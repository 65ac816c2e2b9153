#pragma once

#include <condition_variable>
#include <thread>

#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// A thread that turns tracing on and off at seeded moments, for as long as this object lives.
class Toggler {
 public:
  struct Pace {
    double longest_pause_seconds;
    double growth;  // of that limit, with each toggle
  };

  // How long a program runs is not known, so its pauses grow from microseconds to seconds.
  static constexpr Pace kPaceOfAProgram = {.longest_pause_seconds = 300e-6, .growth = 1.05};
  static constexpr int kTogglesOfAProgram = 200;

  Toggler(Trial& trial, Pace pace);
  ~Toggler();
  Toggler(const Toggler&) = delete;
  Toggler& operator=(const Toggler&) = delete;

  int toggles() const { return toggles_; }
  // Lets it go on until it has made that many toggles in all.
  void allow(int toggles);
  // Tracing is off, and stays off, while the lock is held.
  std::unique_lock<std::mutex> pause() { return std::unique_lock(cycle_); }

 private:
  void run(JavaVM* vm, jthreadGroup group);
  void toggle(JNIEnv* env);
  bool wait_for_leave();
  bool wait(double longest_seconds);

  Trial& trial_;
  Pace pace_;
  Random random_;
  GlobalRef group_;
  std::mutex cycle_;
  std::mutex orders_mutex_;
  std::condition_variable orders_changed_;
  bool must_stop_ = false;
  int allowed_ = 0;
  std::atomic<int> toggles_{0};
  std::string failure_;
  std::thread thread_;
};

}  // namespace deoptcheck
