#pragma once

#include <chrono>

#include "support/process.h"

namespace deoptcheck::run_test {

// What the commands of one test printed, and how the last of them ended.
struct Captured {
  std::string out;
  std::string err;
  ExitStatus status;
  std::string cut_short;  // why it was ended

  bool ok() const { return status.ok() && cut_short.empty(); }
};

// Where a test's output goes, and how long it may take.
struct Listening {
  enum class Streams { kApart, kMerged, kPassedOn };
  Streams streams = Streams::kApart;
  std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max();
};

// Runs the command, and adds to what was captured. Throws Cancelled after Ctrl-C.
void capture(Command command, const Listening& listening, Captured& captured);

}  // namespace deoptcheck::run_test
