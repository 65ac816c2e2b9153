#pragma once

#include <CLI/App.hpp>
#include <map>

#include "results/formats/console.h"
#include "support/files.h"

namespace deoptcheck::runner {

// The flags that ask for report files.
class ReportFlags {
 public:
  void add_to(CLI::App& command);
  bool has_flag(const std::string& name) const { return files_.contains(name); }

  // Throws the InputError that writing would, before any work is done.
  void require_writable(const std::vector<fs::path>& inputs = {}) const;
  bool writes_to_stdout() const;
  // Standard output, unless a report goes there.
  std::FILE* console_stream() const { return writes_to_stdout() ? stderr : stdout; }
  // Writes all that it can, and gives the report's exit status, or 2 if a green one went unwritten.
  int write(const Report& report) const;

 private:
  std::map<std::string, fs::path> files_;  // by flag
};

// Throws InputError if the output cannot be written, or would replace one of the inputs.
void require_separate_output(const fs::path& output, const std::vector<fs::path>& inputs);

// The name to type to run this program.
std::string own_command();

}  // namespace deoptcheck::runner
