#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "support/error.h"
#include "support/files.h"
#include "support/layout.h"
#include "support/process.h"
#include "support/temp_chain.h"

namespace deoptcheck::test {

using ::testing::HasSubstr;
using ::testing::Not;

fs::path source_dir();
fs::path program();
Layout layout();
fs::path default_jdk();

// The default JDK, then the homes in DEOPTCHECK_TEST_JDKS, which are separated by colons.
std::vector<fs::path> all_jdks();

// Runs build/bin/deoptcheck; the text holds stdout and stderr.
CommandOutput run_deoptcheck(std::vector<std::string> arguments,
                             std::vector<std::string> environment = {});

// A directory that goes when the test ends.
class Sandbox : public TempDirectory {
 public:
  Sandbox() : TempDirectory("deoptcheck-test-") {}

  fs::path operator/(const fs::path& name) const { return path() / name; }
  // Also makes the file's directories.
  fs::path write(const fs::path& name, std::string_view content) const;
  std::string read(const fs::path& name) const;
};

// The message of the InputError that `action` throws.
template <typename Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace deoptcheck::test
