#pragma once

#include "harness/host/build/case_builder.h"
#include "harness/host/plan/plan.h"

namespace deoptcheck::jtreg {

// What the @requires and @modules of one suite may ask of one VM.
class VmProperties {
 public:
  // Runs the VM, with the classes that the suite's TEST.ROOT names. Throws InputError.
  VmProperties(CaseBuilder& builder, const VmConfig& vm, const fs::path& root);

  // Nothing if a test may not use the name.
  std::optional<std::string> find(const std::string& name) const;

 private:
  void add_options(const std::vector<std::string>& options);

  std::map<std::string, std::string> values_;
};

// Those that the VM has. Throws InputError.
std::set<std::string> modules_of(const VmConfig& vm);

// The first words of a command that runs in the directory, with only those variables that jtreg
// passes on.
std::vector<std::string> in_test_environment(const fs::path& directory);

}  // namespace deoptcheck::jtreg
