#include "runner/prof/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "harness/model/worker_files.h"
#include "profile/code/text_lines.h"
#include "runner/prof/node_leftovers.h"
#include "support/error.h"
#include "support/layout.h"
#include "support/move_entries.h"
#include "support/temp_chain.h"
#include "support/text.h"

namespace deoptcheck::runner::prof {
namespace {

constexpr const char* kProfiledVariable = "DEOPTCHECK_BEING_PROFILED";

std::string current_value(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

std::string extended_variable(const char* variable, char separator, const std::string& addition) {
  std::string value = current_value(variable);
  if (!value.empty()) value += separator;
  return fmt::format("{}={}{}", variable, value, addition);
}

// JAVA_TOOL_OPTIONS knows both kinds of quote, and no backslash.
std::string quote_for_jvm(std::string_view word) {
  std::string quoted = "\"";
  for (const char letter : word) quoted += letter == '"' ? R"("'"'")" : std::string(1, letter);
  return quoted + '"';
}

// A user who picks V8's logs gets those, and keeps them.
bool picks_v8_logs(const std::vector<std::string>& command) {
  const auto picks = [](const std::string& text) {
    return text.find("--perf-prof") != text.npos || text.find("--perf-basic-prof") != text.npos;
  };
  return picks(current_value("NODE_OPTIONS")) || std::ranges::any_of(command, picks);
}

std::vector<std::string> code_logging_environment(const Session& session,
                                                  const fs::path& directory) {
  std::string java = quote_for_jvm(fmt::format(
      "-agentpath:{}=jitdump={}", Layout::of_this_program().shim().string(), directory.string()));
  // V8 buffers its jitdump and loses the end of it to Ctrl-C. The perf map then fills in.
  std::string node = picks_v8_logs(session.command) ? "" : "--perf-prof --perf-basic-prof";
  if (session.sampling.call_graph) {
    java += " -XX:+PreserveFramePointer";
    node += " --interpreted-frames-native-stack";
  }
  return {extended_variable("JAVA_TOOL_OPTIONS", ' ', java),
          extended_variable("NODE_OPTIONS", ' ', node)};
}

// Beside where the files are to be kept, so that they can be moved there once they are whole.
std::vector<fs::path> places_for_recording(const Session& session) {
  OutputGuard guard = session.outputs.guard();
  guard.reads_files_of(session.command);
  if (!session.directory.empty()) {
    make_directory(session.directory);
    guard.writes("-o", session.directory / "perf.data", OutputFormat::kPerfRecording);
  }
  guard.check();
  return session.directory.empty() ? temp_chain() : std::vector{session.directory};
}

std::vector<uint32_t> pids_with_jitdumps(const fs::path& directory) {
  std::vector<uint32_t> pids;
  for (const fs::directory_entry& entry : fs::directory_iterator(directory)) {
    const std::string stem = entry.path().stem();
    if (!stem.starts_with("jit-")) continue;
    if (const auto pid = profile::code::parse_number(stem.substr(4), 10)) pids.push_back(*pid);
  }
  return pids;
}

using EnvironmentFor = std::function<std::vector<std::string>(const fs::path& directory)>;

int record_and_report(const Session& session, const EnvironmentFor& environment_for) {
  const TempDirectory drafts(".deoptcheck-prof-", places_for_recording(session));
  const ExitStatus status =
      record_with_perf({.argv = session.command, .set_environment = environment_for(drafts.path())},
                       session.sampling, drafts.path() / "perf.data");
  const std::vector<uint32_t> pids =
      session.counts_only_vms ? pids_with_jitdumps(drafts.path()) : std::vector<uint32_t>();
  if (!session.directory.empty()) move_entries(drafts.path(), session.directory, "perf.data");
  const fs::path directory =
      session.directory.empty() ? drafts.path() : fs::absolute(session.directory);
  const fs::path recording = directory / "perf.data";
  try {
    if (!picks_v8_logs(session.command)) collect_node_leftovers(recording, directory);
    analyze({.trace = recording,
             .seek_v8_log = false,
             .pids = pids,
             .kernel = session.sampling.kernel,
             .allow_truncated = true},
            session.outputs);
  } catch (const InputError& error) {
    // The command's own failure is the greater news.
    if (status.ok()) throw;
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
  }
  if (!status.ok()) {
    fmt::print(stderr, "deoptcheck: {} {}\n", printable(session.command[0]), status.describe());
  }
  return status.signal != 0 ? 128 + status.signal : status.code;
}

std::vector<std::string> own_command_line() {
  std::string words = read_file("/proc/self/cmdline", 16 * kMiB);
  words.pop_back();  // the last NUL
  const std::vector<std::string_view> views = split(words, '\0');
  std::vector<std::string> command(views.begin(), views.end());
  command[0] = fs::read_symlink("/proc/self/exe");
  return command;
}

}  // namespace

int profile_command(const Session& session) {
  return record_and_report(session, [&](const fs::path& directory) {
    return code_logging_environment(session, directory);
  });
}

int profile_this_run(const fs::path& directory) {
  constexpr size_t kRows = 25;
  const Session session{.command = own_command_line(),
                        .directory = directory,
                        .outputs = {.top = kRows},
                        .counts_only_vms = true};
  return record_and_report(session, [](const fs::path& logs) {
    return std::vector{extended_variable(kAgentOptionsVariable, ',', "jitdump=" + logs.string()),
                       fmt::format("{}=1", kProfiledVariable)};
  });
}

bool is_being_profiled() { return !current_value(kProfiledVariable).empty(); }

}  // namespace deoptcheck::runner::prof
