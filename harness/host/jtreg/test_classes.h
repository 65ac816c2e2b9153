#pragma once

#include "harness/host/build/case_builder.h"
#include "harness/host/formats/jtreg/test.h"
#include "harness/host/plan/plan.h"

namespace deoptcheck::jtreg {

// What has been built for one action of a test.
struct TestClasses {
  fs::path directory;
  std::map<std::string, fs::path> patches = {};  // by the module
};

// The test needs something that deoptcheck does not do.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The options that give the test's code what its @modules asks for, and its preview features.
std::vector<std::string> module_options(const Test& test, bool is_for_javac);

// The steps that build what the action needs: each @build, @compile and @clean before it, and a
// @build for each class that is run until then.
std::vector<Action> build_steps(const Test& test, const Action& action);

// Throws InputError, or Unsupported.
TestClasses build_classes(CaseBuilder& builder, const VmConfig& vm, const Test& test,
                          const std::vector<Action>& steps);

}  // namespace deoptcheck::jtreg
