#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/model/reply.h"
#include "support/files.h"

namespace deoptcheck {

class Target;
class VmFamily;

namespace run_test {
class Launcher;
struct RunOptions;
}  // namespace run_test

struct VmInstall {
  fs::path given;  // as the user named it, made absolute
  fs::path home;
  fs::path library;
  // For a family that runs dex files: what makes them, and the harness's classes in one.
  fs::path dexer = {};
  fs::path runtime_dex = {};

  const VmFamily& family() const;
};

// What a VM wrote about its own crash.
struct CrashReport {
  std::string file_name;
  std::string text;
  std::string headline;
  std::string symptom;      // without what differs from one process to the next
  std::string replay = {};  // of the compilation that crashed

  Death as_death() && {
    return {Death::Cause::kCrashed,
            "the VM crashed: " + headline,
            "the VM crashed: " + symptom,
            {},
            std::move(file_name),
            std::move(text),
            std::move(replay)};
  }
};

// An optimization that can be turned off, to see whether a failure needs it.
struct Suspect {
  const char* option;
  const char* optimization;
  const char* mechanism;            // that undoes it as a frame is deoptimized
  int Removed::*removal = nullptr;  // which such a frame's code must have had
};

// What the host knows of one family of VMs before it starts one, and after it has lost one. What a
// running VM can do is among its Capabilities.
class VmFamily {
 public:
  // Of a file in a worker's directory: its last bytes, or "" if it is not there.
  using FileReader = std::function<std::string(const char* name, size_t limit)>;

  virtual ~VmFamily() = default;

  // As a case's "requires" has it.
  virtual std::string_view name() const = 0;

  // The path exists and is absolute. `variant` picks among the VMs of one install.
  virtual std::optional<VmInstall> locate(const fs::path& path,
                                          const std::string& variant) const = 0;
  virtual bool has_library(const fs::path& library) const = 0;
  // What to give --vm to get this very VM again.
  virtual fs::path path_to_name(const VmInstall& install) const { return install.given; }

  // NAME=VALUE entries that a process needs from its start to load the library.
  virtual std::vector<std::string> environment(const fs::path& /*library*/) const { return {}; }
  // Otherwise it runs class files, as the JDK that compiles the cases does.
  virtual bool runs_dex() const = 0;
  // How run-test starts such a VM. Throws InputError.
  virtual std::unique_ptr<run_test::Launcher> launcher(
      Target& target, const VmInstall& install, const run_test::RunOptions& options) const = 0;

  virtual std::optional<CrashReport> crash_report(const FileReader& /*read*/) const { return {}; }
  // What the VM printed elsewhere than to its process's stderr.
  virtual std::string diverted_output(const FileReader& /*read*/) const { return ""; }

  // Whether the option may change what the compiler removes, or where it speculates.
  virtual bool may_steer_compiler(const std::string& /*option*/) const { return false; }
  virtual std::span<const Suspect> suspects() const { return {}; }
  virtual std::string without_intrinsics(const std::vector<std::string>& /*names*/) const {
    return "";
  }
  // The options with which a VM writes its log to that file, and into its working directory what
  // would replay each compilation of the method, or of any method of a class.
  virtual std::vector<std::string> logging_to(const fs::path& /*log*/) const { return {}; }
  virtual std::vector<std::string> replaying(const std::string& /*method*/) const { return {}; }
  // That of the compilation, or else the last. Empty if there is none.
  virtual fs::path find_replay(const fs::path& /*directory*/,
                               const std::string& /*compile_id*/) const {
    return {};
  }
  // Makes the VM pass over the options that this build of it does not have.
  virtual std::string lenient_option() const = 0;
};

std::span<const VmFamily* const> vm_families();
std::vector<std::string_view> vm_family_names();

}  // namespace deoptcheck
