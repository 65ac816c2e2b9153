#pragma once

#include "harness/host/art_tests/run_plan.h"
#include "harness/host/launch/capture.h"
#include "harness/host/launch/test_site.h"

namespace deoptcheck::run_test {

// A built test at the place where its VM runs. Its functions throw InputError if a device fails.
class PlacedTest {
 public:
  PlacedTest(const TestSite& site, const BuiltTest& test);

  // The work directory as the VM sees it.
  const std::string& location() const { return location_; }

  // Takes the steps until one does not end as it should, and none if the VM lacks what one needs.
  // What they leave on a device is then brought back.
  Captured run(const RunPlan& plan, const Listening& listening);

 private:
  void run_vm(const VmCommands& commands, const RunPlan::Step& step, const Listening& listening);
  void run_shell(const RunPlan::Step& step, const Listening& listening);
  void run_words(const std::vector<std::string>& environment, const CommandWords& words,
                 const Listening& listening, Captured& captured);
  void fetch(const std::string& name);

  const TestSite& site_;
  Target& target_;
  const BuiltTest& test_;
  std::string location_;
  Captured captured_;
};

// The test's natives, or its steps, leave word in the work directory if the VM cannot run it.
void note_unsupported(const fs::path& work, std::string_view reason);
std::optional<Refusal> noted_unsupported(const fs::path& work);

std::string as_shell_line(const CommandWords& words, std::string (*quote)(std::string_view));

}  // namespace deoptcheck::run_test
