#pragma once

#include "runner/run_test/capture.h"
#include "support/files.h"

namespace deoptcheck::run_test {

// A test's expected files: one for each stream, or up to Android 11 one for both.
class ExpectedOutput {
 public:
  // Throws InputError if a file is missing, unless it is about to be written.
  ExpectedOutput(const fs::path& test, bool will_update);

  bool is_merged() const { return streams_.size() == 1; }

  // Saves the output in the work directory, and asks the test's check script if it has one.
  bool accepts(const Captured& output, const fs::path& work, const Listening& listening) const;
  // Unified diffs against what accepts() saved.
  std::string differences(const fs::path& work) const;
  void update(const Captured& output) const;

 private:
  struct Stream {
    const char* title;
    const char* expected_name;
    const char* actual_name;
    std::string Captured::*text;
  };

  fs::path test_;
  std::vector<Stream> streams_;
};

// Equal but for a CR before an LF, and a byte order mark in the expected text.
bool is_expected_text(std::string_view expected, std::string_view actual);

}  // namespace deoptcheck::run_test
