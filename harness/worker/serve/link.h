#pragma once

#include <mutex>

#include "harness/model/messages.h"
#include "harness/worker/trial/progress.h"

namespace deoptcheck {

// The worker's end of the connection to its runner.
class Link {
 public:
  explicit Link(int fd);

  // Nothing once the runner has gone.
  std::optional<ToWorker> receive();
  // Any thread may send.
  void send(const FromWorker& message);

  // Any thread may ask, while no other receives. Gives nothing of use once the runner has gone.
  HookedClass hook(const ClassToHook& original);

  enum class Orphan { kDies, kLives };
  // Starts a thread that sends heartbeats, reports a run that stalls, and may end this process and
  // its children if the runner goes.
  void watch(const Progress& progress, Orphan orphan = Orphan::kDies);

 private:
  int fd_;
  std::string received_;
  std::mutex send_mutex_;
  std::mutex question_mutex_;
};

}  // namespace deoptcheck
