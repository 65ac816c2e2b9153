#pragma once

#include "harness/worker/trial/side_thread.h"
#include "harness/worker/trial/trial.h"

namespace deoptcheck {

// A thread that turns tracing on and off at seeded moments, for as long as this object lives. It
// begins once it is allowed some toggles.
class Toggler : public SideThread {
 public:
  // How long a program runs is not known, so its pauses grow from microseconds to seconds. On
  // today's ART a toggle is slow and discards all code, which the program needs time to get back.
  static constexpr Pace kPaceOfAProgram = {
      .longest_pause_seconds = 300e-6, .growth = 1.05, .rests_after_slow_action = true};
  static constexpr int kTogglesOfAProgram = 200;

  Toggler(Trial& trial, Pace pace);
  ~Toggler();

 private:
  Trial& trial_;
};

}  // namespace deoptcheck
