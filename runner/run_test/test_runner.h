#pragma once

#include "harness/host/launch/test_bench.h"
#include "runner/gate/gate.h"

namespace deoptcheck::run_test {

// All that the command line says.
struct TestRequest {
  std::vector<std::string> tests;
  BenchSettings bench;
  runner::GateOptions gate;
  std::vector<fs::path> known_failures;  // ART's list, the gate's, or both
  std::optional<std::string> shard;
  fs::path output_path;
  bool build_only = false;
  bool never_clean = false;
  bool always_clean = false;
  bool quiet = false;
};

// Takes the tests through the gate, and gives run-test's exit status. Throws InputError for a bad
// request.
int run_tests(TestRequest request);

}  // namespace deoptcheck::run_test
