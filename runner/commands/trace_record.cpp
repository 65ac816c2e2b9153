#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <set>

#include "profile/trace/trace_reader.h"
#include "runner/commands/trace_commands.h"
#include "support/error.h"
#include "support/layout.h"
#include "support/output_guard.h"
#include "support/process.h"
#include "support/temp_chain.h"
#include "support/text.h"

namespace deoptcheck::runner {
namespace {

struct TraceRecordOptions {
  std::vector<std::string> command;
  std::string output;
  bool sample = false;
  uint32_t interval_micros = 1000;
  std::string clock = "dual";
  std::vector<std::string> include;
  std::vector<std::string> exclude;
  uint64_t buffer_bytes = 0;
  bool streaming = false;
};

// Where the VMs write. It is beside the output if it can be, since /tmp may be small.
std::vector<fs::path> places_for_drafts(const fs::path& output) {
  std::vector<fs::path> chain = temp_chain();
  if (!is_stream(output)) chain.insert(chain.begin(), link_target(output).parent_path());
  return chain;
}

// Leaves nothing that the agent's options or JAVA_TOOL_OPTIONS would split at.
std::string escape_agent_value(std::string_view value) {
  std::string escaped;
  for (const char letter : value) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool plain =
        byte > ' ' && byte < 0x7F && std::string_view("%,'\"").find(letter) == std::string::npos;
    escaped += plain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

Command recorded_command(const TraceRecordOptions& options, const fs::path& drafts) {
  std::string agent =
      fmt::format("-agentpath:{}=record={}/%p,clock={}", Layout::of_this_program().shim().string(),
                  escape_agent_value(drafts.string()), options.clock);
  if (options.sample) agent += fmt::format(",sample={}", options.interval_micros);
  if (options.buffer_bytes != 0) agent += fmt::format(",buffer={}", options.buffer_bytes);
  for (const std::string& glob : options.include) agent += ",include=" + escape_agent_value(glob);
  for (const std::string& glob : options.exclude) agent += ",exclude=" + escape_agent_value(glob);

  Command command{.argv = options.command};
  if (fs::path(command.argv[0]).filename() == "java") {
    command.argv.insert(command.argv.begin() + 1, agent);
  } else {
    const char* others = std::getenv("JAVA_TOOL_OPTIONS");
    command.unset_environment = {"JAVA_TOOL_OPTIONS"};
    command.set_environment = {
        fmt::format("JAVA_TOOL_OPTIONS=\"{}\" {}", agent, others != nullptr ? others : "")};
  }
  return command;
}

// A signal ends the program and not us, so that its trace is still saved.
ExitStatus run_recorded(const Command& command) {
  static std::atomic<pid_t> recorded_pid;
  ChildProcess child(command);
  recorded_pid = child.pid();
  const auto pass_on = [](int signal) { ::kill(recorded_pid, signal); };
  std::vector<std::pair<int, void (*)(int)>> previous;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    previous.emplace_back(signal, std::signal(signal, pass_on));
  }
  const ExitStatus status = child.wait();
  for (const auto& [signal, handler] : previous) std::signal(signal, handler);
  return status;
}

// The text part of the plain layout, which must come before the records.
std::string plain_front(const profile::TraceInfo& info, profile::RecordClocks clocks) {
  profile::TraceSummary summary;
  summary.clocks = clocks;
  summary.overflowed = info.overflowed() || info.truncated;
  summary.start_micros = info.start_nanos / 1000;
  summary.elapsed_micros = info.elapsed_nanos() / 1000;
  const std::set<std::string> own_keys = {"data-file-overflow", "clock", "elapsed-time-usec",
                                          "num-method-calls"};
  for (const auto& key : info.keys) {
    if (!own_keys.contains(key.first)) summary.extra_keys.push_back(key);
  }
  for (const auto& [id, name] : info.threads) {
    summary.threads.push_back({static_cast<uint16_t>(id), name});
  }
  std::vector<profile::TraceMethod> methods;
  methods.reserve(info.methods.size());
  for (const auto& [id, frame] : info.methods) {
    const auto& [class_name, name, descriptor, source_file, line] = frame;
    methods.push_back({static_cast<uint32_t>(id >> 2), class_name, name, descriptor, source_file});
  }
  std::ranges::sort(methods, {}, &profile::TraceMethod::index);
  for (const profile::TraceMethod& method : methods) summary.methods.push_back(&method);
  return profile::encode_trace_front(summary, info.records);
}

// Turns a stream into the layout that every reader knows.
void write_plain(profile::InputFile& input, const profile::TraceInfo& info,
                 profile::RecordClocks clocks, AtomicFile& out) {
  out.write(plain_front(info, clocks));
  std::vector<profile::TraceRecord> records;
  std::string bytes;
  profile::read_trace(input, [&](std::span<const profile::TraceEvent> events) {
    records.resize(events.size());
    std::ranges::transform(events, records.begin(), [](const profile::TraceEvent& event) {
      return profile::TraceRecord{static_cast<uint16_t>(event.thread), event.action,
                                  static_cast<uint32_t>(event.method >> 2),
                                  static_cast<uint32_t>(event.cpu_nanos / 1000),
                                  static_cast<uint32_t>(event.wall_nanos / 1000)};
    });
    bytes.clear();
    profile::append_records(bytes, clocks, records);
    out.write(bytes);
  });
}

void guard_trace(const TraceRecordOptions& options, const std::string& path) {
  OutputGuard()
      .reads_files_of(options.command)
      .writes("-o", path, OutputFormat::kMethodTrace)
      .check();
}

void save_trace(const TraceRecordOptions& options, const fs::path& draft, const std::string& path) {
  guard_trace(options, path);
  profile::InputFile input(draft);
  const profile::TraceInfo info = profile::read_trace(input, [](auto /*events*/) {});
  input.rewind();
  AtomicFile out(path);
  if (info.streaming && !options.streaming) {
    using profile::RecordClocks;
    const RecordClocks one = options.clock == "wall" ? RecordClocks::kWall : RecordClocks::kCpu;
    write_plain(input, info, info.two_clocks ? RecordClocks::kDual : one, out);
  } else {
    for (std::string_view bytes; !(bytes = input.peek(1)).empty(); input.skip(bytes.size())) {
      out.write(bytes);
    }
  }
  out.commit();

  print_trace_warnings(path, info.warnings);
  fmt::print(stderr, "deoptcheck: wrote {} records; read them with: deoptcheck trace show {}\n",
             info.records, shell_quote(printable(path)));
}

// A full disk has no room for a second copy, but the draft is a trace too.
void save_or_keep_draft(const TraceRecordOptions& options, const fs::path& draft,
                        const std::string& path) {
  try {
    save_trace(options, draft, path);
  } catch (const InputError& error) {
    if (is_stream(path)) throw;
    std::string kept = path + ".partial";
    for (int number = 2; is_present(kept); ++number) {
      kept = fmt::format("{}.partial{}", path, number);
    }
    std::error_code failed;
    fs::rename(draft, kept, failed);
    if (failed) throw;
    throw InputError(fmt::format("{}; what the VM wrote is in {}", error.what(), kept));
  }
}

int record_trace(const TraceRecordOptions& options) {
  if (options.output.empty()) throw InputError("-o needs the name of a file");
  guard_trace(options, options.output);
  const TempDirectory drafts(".deoptcheck-record-", places_for_drafts(options.output));
  const ExitStatus status = run_recorded(recorded_command(options, drafts.path()));

  std::vector<fs::path> traces;
  for (const fs::directory_entry& entry : fs::directory_iterator(drafts.path())) {
    if (entry.file_size() > 0) traces.push_back(entry.path());
  }
  if (traces.empty()) {
    throw InputError(fmt::format("{} {} and left no trace: no Java VM started{}",
                                 options.command[0], status.describe(),
                                 options.buffer_bytes != 0 ? ", or it died before writing" : ""));
  }
  // Of several VMs, the busiest is most likely the one that was meant.
  std::ranges::sort(traces, std::greater(),
                    [](const fs::path& trace) { return fs::file_size(trace); });
  for (const fs::path& trace : traces) {
    const std::string suffix = trace == traces.front() ? "" : "." + trace.filename().string();
    save_or_keep_draft(options, trace, options.output + suffix);
  }
  return status.signal != 0 ? 128 + status.signal : status.code;
}

}  // namespace

void add_trace_record(CLI::App& trace, Action& chosen) {
  const auto options = std::make_shared<TraceRecordOptions>();
  CLI::App& record = *trace.add_subcommand("record", "Trace or sample a Java program");
  record.add_option("COMMAND", options->command, "java, or a command that starts it, after --")
      ->required();
  record.add_option("-o,--output", options->output, "The trace to write")
      ->type_name("FILE")
      ->required();
  record.add_flag("--sample", options->sample, "Sample stacks instead of tracing every call");
  CLI::Option* interval =
      record
          .add_option("--interval", options->interval_micros, "Sample this often (default: 1000)")
          ->type_name("MICROSECONDS")
          ->check(CLI::Range(1, INT32_MAX).description(""));
  record.add_option("--clock", options->clock, "The times to record (default: dual)")
      ->transform(CLI::IsMember({"dual", "wall", "cpu"}, CLI::ignore_case));
  record.add_option("--include", options->include, "Only methods whose Class.name matches")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  record.add_option("--exclude", options->exclude, "No methods whose Class.name matches")
      ->type_name("GLOB")
      ->allow_extra_args(false);
  CLI::Option* buffer =
      record.add_option("--buffer-size", options->buffer_bytes, "Keep only the first SIZE bytes")
          ->transform(CLI::AsSizeValue(false).description(""))
          ->check(CLI::Range(uint64_t{1024}, uint64_t{1} << 34).description(""))
          ->type_name("SIZE");
  record.add_flag("--streaming", options->streaming, "Keep Android's streaming layout")
      ->excludes(buffer);
  record.callback([options, interval, &chosen] {
    options->sample |= interval->count() > 0;
    chosen = [options] { return record_trace(*options); };
  });
}

}  // namespace deoptcheck::runner
