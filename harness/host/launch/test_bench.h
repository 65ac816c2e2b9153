#pragma once

#include "harness/host/build/case_builder.h"
#include "harness/host/launch/expected_output.h"
#include "harness/host/launch/test_site.h"
#include "harness/host/launch/work_directory.h"

namespace deoptcheck::run_test {

struct BenchSettings {
  RunOptions run;
  std::vector<std::string> script_flags;
  fs::path compile_with;
  std::vector<fs::path> libcore;
  fs::path skip_list;  // ART's knownfailures.json; by default, the file beside each test
  double timeout_seconds = 600;
  bool no_skips = false;
  LaunchFacts::Purpose purpose = LaunchFacts::Purpose::kCompare;
  bool will_update = false;  // so the expected files need not be there
  std::function<bool()> cancelled = [] { return false; };
};

// All that came of one test.
struct TestLaunch {
  LaunchFacts facts;
  Captured output;
  std::unique_ptr<WorkDirectory> work;          // null if it did not get as far
  std::optional<ExpectedOutput> expected = {};  // in that directory, once it has been compared
};

// Builds and runs ART's test directories, and gathers the facts. It can be used from several
// threads.
class TestBench {
 public:
  using Teller = std::function<void(std::string_view news)>;

  // Throws InputError if there is no such VM.
  explicit TestBench(BenchSettings settings);

  const TestSite& site() const { return site_; }

  // With an empty `work`, in a temp directory. Throws only Cancelled.
  TestLaunch launch(const fs::path& test, const fs::path& work, const Teller& tell);

 private:
  // Nothing if the facts already say why the test is not started.
  std::optional<Case> read(const fs::path& test, LaunchFacts& facts) const;
  BuiltTest build(const Case& source, const fs::path& work);
  void run(const fs::path& test, const BuiltTest& built, TestLaunch& launch) const;
  Listening listening_for(const ExpectedOutput& expected) const;

  BenchSettings settings_;
  Scratch scratch_;
  TestSite site_;
  fs::path dexer_;
  CaseBuilder builder_;
};

}  // namespace deoptcheck::run_test
