#pragma once

#include <cstdio>
#include <vector>

#include "results/model/report.h"
#include "support/output_guard.h"

namespace deoptcheck::runner {

struct ReportFormat {
  const char* flag;
  const char* help;
  OutputFormat content;
  void (*write)(const Report&, const fs::path&);
};

// The report files that a command was asked for.
class ReportFiles {
 public:
  struct File {
    const ReportFormat* format;
    fs::path path;  // empty unless it was asked for
  };

  ReportFiles();

  // One for each format.
  std::vector<File>& files() { return files_; }
  const fs::path& path_of(std::string_view flag) const;
  bool has_flag(std::string_view name) const;

  // Before any work is done: withdraw(), then check().
  void claim(const std::vector<fs::path>& inputs) const;
  // Puts the report of an incomplete gate in the place of each earlier report, so that a command
  // that fails or is killed leaves no verdict but its own. Inputs and other files are left alone.
  void withdraw(const std::vector<fs::path>& inputs) const;
  // Throws InputError if a report cannot be written, or would replace what must not be lost.
  void check(const std::vector<fs::path>& inputs) const;

  bool writes_to_stdout() const;
  // Standard output, unless a report goes there.
  std::FILE* console_stream() const { return writes_to_stdout() ? stderr : stdout; }
  // Writes all that it can, and gives the report's exit status, or 2 if a green one went unwritten.
  int write(const Report& report) const;

 private:
  std::vector<File> files_;
};

}  // namespace deoptcheck::runner
