#pragma once

#include <mutex>

#include "harness/host/build/case_builder.h"
#include "runner/run_test/expected_output.h"
#include "runner/run_test/test_site.h"

namespace deoptcheck::run_test {

// All that the command line says, but for the tests.
struct TestSettings {
  RunOptions run;
  std::vector<std::string> script_flags;
  fs::path compile_with;
  std::vector<fs::path> libcore;
  fs::path known_failures;  // by default, the file beside each test
  double timeout_seconds = 600;
  bool no_skips = false;
  bool update = false;
  bool build_only = false;
  bool never_clean = false;
  bool always_clean = false;
  bool quiet = false;
};

enum class TestEnd { kSucceeded, kSkipped, kFailed };

// Builds, runs and judges test directories, and tells of it on stderr in run-test's words. It can
// be used from several threads.
class TestRunner {
 public:
  // Throws InputError if there is no such VM.
  explicit TestRunner(TestSettings settings);

  // Throws only Cancelled.
  TestEnd run(const fs::path& test, const fs::path& output_path);

 private:
  TestEnd carry_out(const fs::path& test, const fs::path& output_path);
  std::string reason_not_to_start(const Case& source) const;
  // Throws BuildError.
  void build(const Case& source, BuiltTest& built);
  Captured execute(const fs::path& test, const BuiltTest& built, const Listening& listening) const;
  TestEnd judge(const fs::path& test, const BuiltTest& built, const ExpectedOutput& expected,
                const Captured& output, bool was_built) const;
  Listening listening_for(const ExpectedOutput& expected) const;
  static TestEnd skip(const fs::path& test, const std::string& reason);
  void say(const fs::path& test, std::string_view news) const;

  TestSettings settings_;
  Scratch scratch_;
  TestSite site_;
  std::vector<TrustedJdk> jdks_;
  fs::path dexer_;
  std::mutex building_;
  CaseBuilder builder_;
};

}  // namespace deoptcheck::run_test
