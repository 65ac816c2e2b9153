#pragma once

#include <chrono>
#include <functional>

#include "harness/judge/launch_judge.h"

namespace deoptcheck::run_test {

// What the commands of one test printed, and how the last of them ended.
struct Captured {
  std::string out;
  std::string err;
  CommandEnd end;
};

// Where a test's output goes, and how long it may take.
struct Listening {
  enum class Streams { kApart, kMerged, kPassedOn };
  Streams streams = Streams::kApart;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
  std::function<bool()> cancelled = [] { return false; };
};

// Runs the command, and adds to what was captured. Throws Cancelled.
void capture(Command command, const Listening& listening, Captured& captured);

}  // namespace deoptcheck::run_test
