#include "runner/gate/interrupt.h"

#include <atomic>
#include <csignal>

namespace deoptcheck::runner {
namespace {

std::atomic<bool> stop_flag{false};

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { stop_flag = true; };
  action.sa_flags = SA_RESTART;
  ::sigaction(SIGINT, &action, nullptr);
  ::sigaction(SIGTERM, &action, nullptr);
  // Under nohup it is ignored, and stays so.
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) ::sigaction(SIGHUP, &action, nullptr);
  // The reports are still written when the console's reader has gone.
  std::signal(SIGPIPE, SIG_IGN);
}

void request_stop() { stop_flag = true; }
bool stop_requested() { return stop_flag; }

}  // namespace deoptcheck::runner
