#include "runner/commands/trace_commands.h"

#include <cstdio>

#include "support/standard_streams.h"
#include "support/text.h"

namespace deoptcheck::runner {

void add_trace_command(CLI::App& app, Action& chosen) {
  CLI::App& trace = *app.add_subcommand("trace", "Record, read and convert method traces");
  trace.require_subcommand(1);
  add_trace_record(trace, chosen);
  add_trace_show(trace, chosen);
  add_trace_convert(trace, chosen);
}

void TraceInput::add_options(CLI::App& command) {
  command.add_option("FILE", path_, "An Android method trace or hprof text, gzipped or not")
      ->required();
  command
      .add_option("--clock", clock_, "The time to measure by (default: cpu, if it was recorded)")
      ->transform(CLI::IsMember({"cpu", "wall"}, CLI::ignore_case));
  command.add_option("--thread", threads_, "Only threads with this id, name or glob; repeatable")
      ->allow_extra_args(false);
}

std::unique_ptr<profile::ProfileFile> TraceInput::open() const {
  std::optional<profile::TraceClock> clock;
  if (!clock_.empty()) {
    clock = clock_ == "cpu" ? profile::TraceClock::kCpu : profile::TraceClock::kWall;
  }
  auto file = std::make_unique<profile::ProfileFile>(path_, clock, profile::ThreadFilter(threads_));
  print_trace_warnings(path_, file->warnings());
  return file;
}

void print_trace_warnings(const std::string& path, const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) {
    std::fprintf(stderr, "deoptcheck: warning: %s: %s\n", printable(path).c_str(), warning.c_str());
  }
}

void write_trace_output(const std::string& path,
                        const std::function<void(const profile::Sink&)>& write) {
  if (path == "-") {
    write(write_to_stdout);
    return;
  }
  AtomicFile file(path);
  write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

}  // namespace deoptcheck::runner
