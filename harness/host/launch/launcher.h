#pragma once

#include "harness/host/launch/run_options.h"
#include "harness/host/target/target.h"
#include "harness/model/manifest.h"

namespace deoptcheck::run_test {

// A test that has been built into its work directory, as NAME.jar and perhaps NAME-ex.jar.
struct BuiltTest {
  std::string name;
  fs::path work;
  ArtTestNeeds needs;
};

// In the work directory of a test that needs the harness's classes as a dex file.
constexpr const char* kRuntimeDexName = "deoptcheck-runtime.jar";

using CommandWords = std::vector<std::string>;

// What runs a built test. Each step starts in the test's directory, and the last is the VM.
struct VmCommands {
  std::vector<std::string> environment;
  std::vector<CommandWords> steps;
  std::string unsupported;  // or else why there are none
};

// The program that users start a VM with, for one set of options. Every failure is an InputError.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Of Java, to compile for.
  virtual int release() const = 0;
  // As reports give it, or empty if the VM does not tell.
  virtual std::string version() const = 0;
  // The one that the launcher will load.
  virtual fs::path library() const = 0;
  // Whether the VM was built with a libarttest of its own, which has every test's natives.
  virtual bool has_own_natives() const = 0;
  // `location` is the work directory as the VM sees it.
  virtual VmCommands commands_for(const BuiltTest& test, const std::string& location) const = 0;
};

// What the launchers' command lines share.
void append(CommandWords& words, const CommandWords& more);
// The words before the VM's own.
CommandWords wrapper_of(const RunOptions& options);
void append_program(CommandWords& words, const RunOptions& options, const std::string& class_path);

}  // namespace deoptcheck::run_test
