#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace deoptcheck {

// What an output holds, which decides what it may replace.
enum class OutputFormat { kJson, kMethodTrace, kPerfRecording, kHprofText, kOther };

// Keeps a command from writing over what it reads, or over a file that was named by a slip. A
// command tells it every path, in any order, and calls check() before it changes anything.
// Empty paths, as of flags that were not given, are ignored.
class OutputGuard {
 public:
  // A file, or a directory with all that is below it.
  OutputGuard& reads(const fs::path& input);
  // The files that a command line names, alone or in a class path, and the one on its stdin.
  OutputGuard& reads_files_of(const std::vector<std::string>& command);
  // `flag` names the output in errors.
  OutputGuard& writes(std::string flag, const fs::path& file,
                      OutputFormat format = OutputFormat::kOther);
  // A directory that the command empties or removes.
  OutputGuard& clears(std::string flag, const fs::path& directory);

  // Throws InputError if
  // - an output cannot be written, or is named twice;
  // - an output is an input, by any path or link. Below an input directory, only a new or empty
  //   file or an earlier report may be written;
  // - an output would replace a source, a program, a recording, known failures, or JSON with
  //   something that is not JSON;
  // - a cleared directory holds an input, or is a part of one.
  void check() const;

 private:
  struct Output {
    std::string flag;
    fs::path path;
    OutputFormat format;
  };

  void check_names_differ() const;
  void check_file(const Output& output) const;
  void check_directory(const Output& output) const;

  std::vector<fs::path> inputs_;
  std::vector<Output> files_;
  std::vector<Output> directories_;
};

}  // namespace deoptcheck
