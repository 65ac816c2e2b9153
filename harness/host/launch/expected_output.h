#pragma once

#include "harness/host/art_tests/run_plan.h"
#include "harness/host/launch/capture.h"
#include "support/files.h"

namespace deoptcheck::run_test {

// A test's expected files: one for each stream, or up to Android 11 one for both. Its functions
// throw InputError.
class ExpectedOutput {
 public:
  // `directory` is the test's, or its work directory.
  explicit ExpectedOutput(const fs::path& directory, const RunPlan& plan = {});

  bool is_merged() const { return streams_.size() == 1; }
  std::vector<fs::path> files() const;

  // With no actual output yet. Nothing if a check script replaces the comparison.
  std::vector<ComparedOutput> read() const;
  // Puts the output beside what read() gave.
  void fill_in(const Captured& output, std::vector<ComparedOutput>& compared) const;

  void save(const Captured& output) const;
  // These two take what save() wrote.
  std::optional<CommandEnd> run_check(const Listening& listening) const;
  std::string differences() const;

  // Writes nothing unless all of it can be written and read back.
  void update(const Captured& output) const;

 private:
  struct Stream {
    const char* title;
    std::string expected_name;
    const char* actual_name;
    std::string Captured::*text;
  };

  fs::path directory_;
  bool has_check_;
  std::vector<Stream> streams_;
};

}  // namespace deoptcheck::run_test
