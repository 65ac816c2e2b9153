#pragma once

#include "harness/host/art_tests/run_options.h"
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
  std::string unsupported;              // or else why there are none
  std::vector<std::string> noise = {};  // lines of stderr with one of these do not count

  static VmCommands none(std::string reason) { return {{}, {}, std::move(reason)}; }
};

// The program that users start a VM with. Every failure is an InputError.
class Launcher {
 public:
  virtual ~Launcher() = default;

  // Of Java, to compile for.
  virtual int release() const = 0;
  // As reports give it, or empty if the VM does not tell.
  virtual std::string version() const = 0;
  // The one that the launcher will load.
  virtual fs::path library() const = 0;
  // The user's options as a test's scripts are to see them: with the names and the place of the
  // test libraries.
  virtual RunOptions with_libraries(RunOptions options) const = 0;
  // `location` is the work directory as the VM sees it.
  virtual VmCommands commands_for(const BuiltTest& test, const RunOptions& options,
                                  const std::string& location) const = 0;
};

// What the launchers' command lines share.
void append(CommandWords& words, const CommandWords& more);
// The words before the VM's own.
CommandWords wrapper_of(const RunOptions& options);
// `libraries` is where ART's own test libraries are.
void append_program(CommandWords& words, const RunOptions& options, const std::string& class_path,
                    const fs::path& libraries);
// The reason to skip a test that needs ART's own test libraries, or "".
std::string need_of_own_libraries(const BuiltTest& test, const RunOptions& options);

}  // namespace deoptcheck::run_test
