#pragma once

// The one loop that waits for what other processes write.

#include <chrono>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>

#include "support/fd.h"

namespace deoptcheck {

// A pipe or socket, and what has been read from it. The owner may take from `text` at any time.
struct Inflow {
  Fd fd = {};  // closed at the end of the input
  // Older bytes may be dropped, so that `text` stays within twice this size.
  size_t kept_bytes = std::string::npos;
  std::string text = {};
};

// When to stop reading. What is not set never applies.
struct ReadLimits {
  using Clock = std::chrono::steady_clock;

  // Asked before each wait, and so at least ten times a second. It may throw.
  std::function<bool()> is_done = {};
  // Whether the process that writes has ended. Its own children may hold the inflows open.
  std::function<bool()> writer_has_ended = {};
  Clock::time_point deadline = Clock::time_point::max();
  // Counted in waits and not by the clock, so that a suspended machine is not taken for silence.
  std::optional<std::chrono::milliseconds> silence = {};
};

enum class ReadEnd {
  kDone,
  kEnded,  // the writer has ended or, if it is not watched, every inflow is closed
  kDeadline,
  kSilence,
};

// Reads from all the inflows at once. What the writer wrote before it ended is always read.
ReadEnd read_until(std::initializer_list<Inflow*> inflows, const ReadLimits& limits);

// Reads what is there already, and does not wait.
void read_pending(std::initializer_list<Inflow*> inflows);

}  // namespace deoptcheck
