#include "harness/host/launch/run_step.h"

#include <fmt/format.h>

#include "harness/model/worker_files.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

void fetch_from_device(Target& target, const std::string& location, const BuiltTest& test) {
  for (const char* name : {kUnsupportedFileName, "trace.bin"}) {
    const fs::path file = fs::path(location) / name;
    if (!target.has_file(file)) continue;
    AtomicFile copy(test.work / name);
    stream_file_of(target, file, [&](std::string_view piece) { copy.write(piece); });
    copy.commit();
  }
  run_command(target.command_in("/", {}, {"rm", "-rf", location}));
}

}  // namespace

Captured run_on_vm(const TestSite& site, const BuiltTest& test, const Listening& listening) {
  Target& target = *site.target;
  const std::string location = target.stage(test.work);
  VmCommands commands = site.launcher->commands_for(test, location);
  commands.environment.push_back("DEX_LOCATION=" + location);
  if (!commands.unsupported.empty()) note_unsupported(test.work, commands.unsupported);
  Captured captured;
  for (const CommandWords& step : commands.steps) {
    if (site.shows_commands) fmt::print(stderr, "{}\n", as_shell_line(step, shell_quote));
    capture(target.command_in(location, commands.environment, step), listening, captured);
    if (!captured.end.ok()) break;
  }
  if (!target.name().empty()) {
    // adb may end with status 0 when the cable is pulled.
    target.require_health();
    fetch_from_device(target, location, test);
  }
  return captured;
}

void note_unsupported(const fs::path& work, std::string_view reason) {
  write_file(work / kUnsupportedFileName, reason);
}

std::optional<Refusal> noted_unsupported(const fs::path& work) {
  const fs::path file = work / kUnsupportedFileName;
  if (!is_present(file)) return {};
  return Refusal{Reason::kUnsupported, read_file(file, kMiB)};
}

std::string as_shell_line(const CommandWords& words, std::string (*quote)(std::string_view)) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + quote(word);
  return line;
}

}  // namespace deoptcheck::run_test
