#include "harness/host/launch/run_script.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <sstream>

#include "harness/host/formats/art_scripts.h"
#include "support/error.h"
#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr const char* kVmEndsName = ".run-test-vm-ends";
constexpr const char* kSetUpErrorName = ".run-test-error";
constexpr const char* kScriptGroupVariable = "DEOPTCHECK_RUN_SCRIPT";

// The script may split its own arguments at blanks, or not pass them on, so the VM is named here.
void write_default_run(const TestSite& site, const RunOptions& options, const BuiltTest& test) {
  CommandWords words = {fs::read_symlink("/proc/self/exe"), kRunStepCommand};
  append(words, {"--vm", site.vm.given, "--name", test.name, "--work", test.work});
  if (!site.target->name().empty()) append(words, {"--target", site.target->name()});
  if (!test.needs.missing_native.empty())
    append(words, {"--missing-native", test.needs.missing_native});
  for (const auto& [holds, flag] : {std::pair{options.jvm, "--jvm"},
                                    {options.host, "--host"},
                                    {test.needs.loads_library, "--loads-library"},
                                    {test.needs.uses_runtime, "--uses-runtime"},
                                    {test.needs.asks_about_frames, "--asks-about-frames"}}) {
    if (holds) words.emplace_back(flag);
  }
  const fs::path file = test.work / "default-run";
  write_file(file, fmt::format("#!/bin/sh\nexec {} \"$@\"\n", as_shell_line(words, script_quote)));
  fs::permissions(file, fs::perms::owner_all);
}

// Appended, since a script may run several VMs at once.
void note_vm_end(const fs::path& work, ExitStatus status) {
  const fs::path path = work / kVmEndsName;
  const Fd file(::open(path.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666));
  if (!file || !write_all(file.get(), fmt::format("{} {}\n", status.code, status.signal))) {
    throw InputError(fmt::format("{}: cannot write: {}", path.string(), describe_errno(errno)));
  }
}

std::vector<ExitStatus> noted_vm_ends(const fs::path& work) {
  std::vector<ExitStatus> ends;
  if (!is_present(work / kVmEndsName)) return ends;
  std::istringstream lines(read_file(work / kVmEndsName, kMiB));
  for (ExitStatus status; lines >> status.code >> status.signal;) ends.push_back(status);
  return ends;
}

// What the script has printed is then exactly what came before this step, and can be judged.
void end_script() {
  const char* value = std::getenv(kScriptGroupVariable);
  const pid_t group = parse_whole<pid_t>(value != nullptr ? value : "").value_or(0);
  if (group > 1) ::kill(-group, SIGKILL);
}

// Nothing if the VM cannot run the test.
std::optional<ExitStatus> run_one_vm(const RunOptions& options, const BuiltTest& test) {
  Scratch scratch;
  const TestSite site(options, scratch);
  const RunPlan plan{{{site.launcher->with_libraries(options)}}};
  const ExitStatus status =
      PlacedTest(site, test).run(plan, {Listening::Streams::kPassedOn}).end.status;
  const bool gave_up = noted_unsupported(test.work).has_value();
  // The natives give up with an exit status, which is no failure.
  if (!gave_up || status.signal != 0) note_vm_end(test.work, status);
  return gave_up ? std::nullopt : std::optional(status);
}

}  // namespace

ScriptRun run_script(const TestSite& site, const RunOptions& options, const BuiltTest& test,
                     const std::vector<std::string>& flags, const Listening& listening) {
  write_default_run(site, options, test);
  const std::string start =
      fmt::format(R"(cd "$0" && export {}=$$ && exec bash ./run "$@")", kScriptGroupVariable);
  Command command{.argv = {"/bin/sh", "-c", start, test.work},
                  .set_environment = {"RUN=./default-run", "TEST_NAME=" + test.name,
                                      "DEX_LOCATION=" + test.work.string(),
                                      options.jvm ? "TEST_RUNTIME=jvm" : "TEST_RUNTIME=art"}};
  append(command.argv, flags);
  ScriptRun run;
  run.facts.looks_at_statuses = looks_at_statuses(test.work / "run");
  capture(command, listening, run.output);
  run.facts.vm_ends = noted_vm_ends(test.work);
  run.refusal = noted_unsupported(test.work);
  if (const fs::path error = test.work / kSetUpErrorName; is_present(error)) {
    run.refusal = Refusal{Reason::kSetUp, read_file(error, kMiB)};
  }
  return run;
}

int run_script_step(const RunOptions& options, const BuiltTest& test,
                    const std::string& unknown_flag) {
  try {
    if (!unknown_flag.empty()) {
      note_unsupported(test.work, fmt::format("its run script asks for {}, which is not supported",
                                              unknown_flag));
    } else if (const std::optional<ExitStatus> status = run_one_vm(options, test)) {
      constexpr int kSignalStatusBase = 128;
      return status->signal != 0 ? kSignalStatusBase + status->signal : status->code;
    }
  } catch (const std::runtime_error& error) {
    write_file(test.work / kSetUpErrorName, error.what());
  }
  end_script();
  return 1;
}

}  // namespace deoptcheck::run_test
