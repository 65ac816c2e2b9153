#pragma once

#include "harness/vms/art/host/art_install.h"

namespace deoptcheck::run_test {

// Puts together the commands that compile a test ahead of time and start dalvikvm.
class ArtCommands {
 public:
  // `our_natives` gives the directory of deoptcheck's libarttest on the target.
  ArtCommands(const ArtInstall& art, const RunOptions& options, const BuiltTest& test,
              std::string location, const std::function<fs::path()>& our_natives);

  VmCommands make() const;

 private:
  std::string jar(const char* ending) const;
  bool has_jar(const char* ending) const;
  bool wants_aot() const { return !options_.interpreter && !options_.jit; }
  bool needs_jvmti() const;
  std::string lack() const;
  std::vector<std::string> environment() const;
  std::string log_tags() const;
  fs::path image() const;
  CommandWords compiler_options() const;
  CommandWords profman() const;
  void add_dex2oat(const char* ending, std::vector<CommandWords>& steps) const;
  CommandWords tier_options() const;
  CommandWords checking_options() const;
  CommandWords dalvikvm() const;

  const ArtInstall& art_;
  const RunOptions& options_;
  const BuiltTest& test_;
  std::string location_;
  fs::path our_natives_;  // empty unless they are used
};

}  // namespace deoptcheck::run_test
