#pragma once

#include "harness/host/launch/test_bench.h"
#include "results/formats/gate_listener.h"

namespace deoptcheck::run_test {

// Tells of the tests on stderr, in the words of ART's run-test.
class TestConsole : public GateListener {
 public:
  TestConsole(const BenchSettings& settings, bool quiet) : settings_(settings), quiet_(quiet) {}

  // These two may be called from several threads.
  void say(const fs::path& test, std::string_view news) const;
  void tell_end(const RunResult& result, const TestLaunch& launch) const;

  void show(const RunResult& result) override;
  void finish(const Report& report) override;

 private:
  std::string news_of_success(const RunResult& result) const;
  std::string account_of_failure(const RunResult& result, const TestLaunch& launch) const;

  const BenchSettings& settings_;
  bool quiet_;
  int succeeded_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
};

// It passed, or with --build-only, --update or --dev it did all that was asked.
bool has_succeeded(const RunResult& result);

}  // namespace deoptcheck::run_test
