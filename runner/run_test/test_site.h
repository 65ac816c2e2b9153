#pragma once

#include "harness/host/target/scratch.h"
#include "harness/host/target/target.h"
#include "harness/model/manifest.h"
#include "runner/run_test/run_options.h"
#include "support/layout.h"

namespace deoptcheck::run_test {

// A test that has been built into its work directory, as NAME.jar and perhaps NAME-ex.jar.
struct BuiltTest {
  std::string name;
  fs::path work;
  ArtTestNeeds needs;
};

// In the work directory of a test that needs the harness's classes on ART.
constexpr const char* kRuntimeDexName = "deoptcheck-runtime.jar";

// The VM that runs the tests, and the machine or device that it is on.
struct TestSite {
  // Throws InputError.
  TestSite(const RunOptions& options, Scratch& scratch);

  Layout layout = Layout::of_this_program();
  std::unique_ptr<Target> target;
  VmInstall vm;
  int release = 0;  // of Java, to compile for

  // Of ART:
  bool is_debug = false;
  std::string instruction_set;
  fs::path dalvikvm;
  fs::path dex2oat;      // empty if there is none
  fs::path own_natives;  // the directory of the libarttest that was built with it, if one was

 private:
  void describe_art(const RunOptions& options);
};

}  // namespace deoptcheck::run_test
