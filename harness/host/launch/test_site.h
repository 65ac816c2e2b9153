#pragma once

#include "harness/host/launch/launcher.h"
#include "harness/host/target/scratch.h"
#include "results/model/report.h"
#include "support/layout.h"

namespace deoptcheck::run_test {

// Hands over a file of any size piece by piece. Throws InputError.
void stream_file_of(Target& target, const fs::path& file,
                    const std::function<void(std::string_view)>& take);

// The VM that runs the tests, and the machine or device that it is on.
struct TestSite {
  // Both throw InputError.
  TestSite(const RunOptions& options, Scratch& scratch);
  VmDescription describe() const;

  Layout layout = Layout::of_this_program();
  std::unique_ptr<Target> target;
  VmInstall vm;
  std::unique_ptr<Launcher> launcher;
  bool shows_commands;
};

}  // namespace deoptcheck::run_test
