#include "harness/worker/serve/link.h"

#include <fcntl.h>
#include <poll.h>

#include <csignal>
#include <thread>

#include "harness/worker/serve/fair_clock.h"
#include "support/fd.h"

namespace deoptcheck {
namespace {

constexpr int kTicksPerSecond = 10;

}  // namespace

Link::Link(int fd) : fd_(fd) { ::fcntl(fd, F_SETFD, FD_CLOEXEC); }

std::optional<ToWorker> Link::receive() {
  do {
    if (auto message = take_message<ToWorker>(received_)) return message;
  } while (read_some(fd_, received_));
  return std::nullopt;
}

void Link::send(const FromWorker& message) {
  const std::string bytes = encode(message);
  const std::lock_guard lock(send_mutex_);
  // If the runner has gone, the watching thread finds out.
  std::ignore = write_all(fd_, bytes);
}

HookedClass Link::hook(const ClassToHook& original) {
  const std::lock_guard lock(question_mutex_);
  send(original);
  std::optional<ToWorker> answer = receive();
  auto* hooked = answer ? std::get_if<HookedClass>(&*answer) : nullptr;
  return hooked != nullptr ? std::move(*hooked) : HookedClass();
}

// Ticks are counted, not timed, so that a suspended machine does not look like a hang.
void Link::watch(const Progress& progress, Orphan orphan) {
  std::thread([this, &progress, orphan] {
    uint64_t steps = 0;
    std::optional<FairClock> clock;
    double seconds_in_step = 0;
    for (int64_t tick = 1, ticks_in_step = 0;; ++tick) {
      pollfd hangup{fd_, POLLRDHUP, 0};
      if (::poll(&hangup, 1, 1000 / kTicksPerSecond) > 0) {
        if (orphan == Orphan::kLives) return;
        ::kill(::getpgrp() == ::getpid() ? 0 : ::getpid(), SIGKILL);
      }
      ticks_in_step = std::exchange(steps, progress.steps()) == steps ? ticks_in_step + 1 : 0;
      if (ticks_in_step == 0) clock.reset();
      if (ticks_in_step > 0 && ticks_in_step % kTicksPerSecond == 0) {
        // Most steps end within their first second, and never pay for the clock.
        seconds_in_step = clock ? seconds_in_step + clock->lap(1) : 1;
        if (!clock) clock.emplace();
        const double limit = progress.limit_seconds();
        if (limit > 0 && seconds_in_step >= limit) {
          send(Stalled{progress.position(), limit});
          seconds_in_step = 0;
        }
      }
      if (tick % kTicksPerSecond == 0) send(Heartbeat{});
    }
  }).detach();
}

}  // namespace deoptcheck
