#pragma once

#include <cstdio>
#include <vector>

#include "results/model/report.h"
#include "support/files.h"

namespace deoptcheck::runner {

struct ReportFormat {
  const char* flag;
  const char* help;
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
  bool has_flag(std::string_view name) const;

  // Before any work is done. Throws the InputError that writing would, or if a report would
  // replace one of the inputs.
  void claim(const std::vector<fs::path>& inputs) const;
  bool writes_to_stdout() const;
  // Standard output, unless a report goes there.
  std::FILE* console_stream() const { return writes_to_stdout() ? stderr : stdout; }
  // Writes all that it can, and gives the report's exit status, or 2 if a green one went unwritten.
  int write(const Report& report) const;

 private:
  std::vector<File> files_;
};

}  // namespace deoptcheck::runner
