#pragma once

#include <memory>
#include <string>
#include <vector>

#include "profile/export/sink.h"
#include "profile/trace/profile_file.h"
#include "runner/commands/commands.h"

namespace deoptcheck::runner {

// The subcommands of `trace`. Each is a file of its own and a line in add_trace_command().
void add_trace_record(CLI::App& trace, Action& chosen);
void add_trace_show(CLI::App& trace, Action& chosen);
void add_trace_convert(CLI::App& trace, Action& chosen);

// The arguments that say which file to read, and which part of it.
class TraceInput {
 public:
  void add_options(CLI::App& command);
  const std::string& path() const { return path_; }
  // Prints the file's warnings on stderr.
  std::unique_ptr<profile::ProfileFile> open() const;

 private:
  std::string path_;
  std::string clock_;
  std::vector<std::string> threads_;
};

void print_trace_warnings(const std::string& path, const std::vector<std::string>& warnings);

// Runs `write` into a file that appears whole or not at all, or into stdout if the path is "-".
void write_trace_output(const std::string& path,
                        const std::function<void(const profile::Sink&)>& write);

}  // namespace deoptcheck::runner
