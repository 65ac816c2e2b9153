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

  // Starts a thread that sends heartbeats, reports a run that stalls, and ends this process and
  // its children if the runner goes.
  void watch(const Progress& progress);

 private:
  int fd_;
  std::string received_;
  std::mutex send_mutex_;
};

}  // namespace deoptcheck
