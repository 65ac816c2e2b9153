#include "runner/run_test/run_step.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/model/worker_files.h"
#include "runner/run_test/vm_commands.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

std::string as_shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line += (line.empty() ? "" : " ") + script_quote(word);
  return line;
}

void fetch_from_device(Target& target, const std::string& location, const BuiltTest& test) {
  for (const char* name : {kUnsupportedFileName, "trace.bin"}) {
    if (!target.has_file(fs::path(location) / name)) continue;
    write_file(test.work / name, run_command(target.command_in(location, {}, {"cat", name})).text);
  }
  run_command(target.command_in("/", {}, {"rm", "-rf", location}));
}

}  // namespace

Captured run_on_vm(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                   const Listening& listening) {
  Target& target = *site.target;
  const std::string location = target.stage(test.work);
  const VmCommands commands = commands_for(site, options, test, location);
  if (!commands.unsupported.empty())
    write_file(test.work / kUnsupportedFileName, commands.unsupported);
  Captured captured;
  for (const std::vector<std::string>& step : commands.steps) {
    if (options.dev) fmt::print(stderr, "{}\n", printable(as_shell_line(step)));
    capture(target.command_in(location, commands.environment, step), listening, captured);
    if (!captured.ok()) break;
  }
  if (!target.name().empty()) {
    // adb may end with status 0 when the cable is pulled.
    target.require_health();
    fetch_from_device(target, location, test);
  }
  return captured;
}

Captured run_by_script(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                       const std::vector<std::string>& flags, const Listening& listening) {
  std::vector<std::string> callback = {fs::read_symlink("/proc/self/exe"),
                                       kRunStepCommand,
                                       "--vm",
                                       site.vm.given,
                                       "--name",
                                       test.name,
                                       "--work",
                                       test.work};
  for (const auto& [holds, flag] : {std::pair{test.needs.loads_library, "--loads-library"},
                                    {test.needs.uses_runtime, "--uses-runtime"},
                                    {test.needs.asks_about_frames, "--asks-about-frames"}}) {
    if (holds) callback.emplace_back(flag);
  }
  const fs::path default_run = test.work / "default-run";
  write_file(default_run, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", as_shell_line(callback)));
  fs::permissions(default_run, fs::perms::owner_all);

  Command command{.argv = {"/bin/sh", "-c", R"(cd "$0" && exec bash ./run "$@")", test.work},
                  .set_environment = {"RUN=./default-run", "TEST_NAME=" + test.name,
                                      "DEX_LOCATION=" + test.work.string(),
                                      options.jvm ? "TEST_RUNTIME=jvm" : "TEST_RUNTIME=art"}};
  command.argv.insert(command.argv.end(), flags.begin(), flags.end());
  Captured captured;
  capture(command, listening, captured);
  return captured;
}

int run_step_command(const std::vector<std::string>& arguments) {
  CLI::App command;
  RunOptions options;
  BuiltTest test;
  options.add_to(command);
  command.add_option("--name", test.name)->required();
  command.add_option("--work", test.work)->required();
  command.add_flag("--loads-library", test.needs.loads_library);
  command.add_flag("--uses-runtime", test.needs.uses_runtime);
  command.add_flag("--asks-about-frames", test.needs.asks_about_frames);
  command.allow_extras();
  command.parse(std::vector<std::string>(arguments.rbegin(), arguments.rend()));

  std::string problem;
  try {
    if (const std::vector<std::string> unknown = command.remaining(); !unknown.empty()) {
      problem = fmt::format("its run script asks for {}, which is not supported", unknown.front());
    } else {
      Scratch scratch;
      const Captured run =
          run_on_vm(TestSite(options, scratch), options, test, {Listening::Streams::kPassedOn});
      constexpr int kSignalStatusBase = 128;
      return run.status.signal != 0 ? kSignalStatusBase + run.status.signal : run.status.code;
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
    return 1;
  }
  write_file(test.work / kUnsupportedFileName, problem);
  return 1;
}

std::string reason_to_skip(const BuiltTest& test) {
  const fs::path file = test.work / kUnsupportedFileName;
  return fs::exists(file) ? read_file(file, kMiB) : "";
}

}  // namespace deoptcheck::run_test
