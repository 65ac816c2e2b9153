#include "harness/host/launch/run_step.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/worker_files.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

std::string without_noise(std::string_view text, const std::vector<std::string>& noise) {
  std::vector<std::string_view> lines = split(text, '\n');
  std::erase_if(lines, [&](std::string_view line) {
    return std::ranges::any_of(noise, [&](auto& part) { return line.find(part) != line.npos; });
  });
  return fmt::format("{}", fmt::join(lines, "\n"));
}

// Of two entries with one name, the later counts.
std::vector<std::string> overlaid(std::vector<std::string> environment,
                                  const std::vector<std::string>& more) {
  for (const std::string& entry : more) {
    const std::string lead = entry.substr(0, entry.find('=') + 1);
    std::erase_if(environment, [&](const std::string& old) { return old.starts_with(lead); });
    environment.push_back(entry);
  }
  return environment;
}

}  // namespace

PlacedTest::PlacedTest(const TestSite& site, const BuiltTest& test)
    : site_(site), target_(*site.target), test_(test), location_(target_.stage(test.work)) {}

Captured PlacedTest::run(const RunPlan& plan, const Listening& listening) {
  std::vector<VmCommands> commands(plan.steps.size());
  std::string unsupported;
  for (size_t i = 0; i < commands.size() && unsupported.empty(); ++i) {
    const auto* options = std::get_if<RunOptions>(&plan.steps[i].action);
    if (options != nullptr) commands[i] = site_.launcher->commands_for(test_, *options, location_);
    unsupported = commands[i].unsupported;
  }
  for (size_t i = 0; i < commands.size() && unsupported.empty() && captured_.end.ok(); ++i) {
    const RunPlan::Step& step = plan.steps[i];
    commands[i].steps.empty() ? run_shell(step, listening) : run_vm(commands[i], step, listening);
    if (commands.size() > 1 && target_.has_file(fs::path(location_) / kUnsupportedFileName)) break;
  }
  if (!target_.name().empty()) {
    // adb may end with status 0 when the cable is pulled.
    target_.require_health();
    for (const char* name : {kUnsupportedFileName, "trace.bin"}) fetch(name);
    if (plan.steps.size() > 1) {
      fetch(plan.expected_stdout);
      fetch(plan.expected_stderr);
    }
    run_command(target_.command_in("/", {}, {"rm", "-rf", location_}));
  }
  if (!unsupported.empty()) note_unsupported(test_.work, unsupported);
  return std::move(captured_);
}

void PlacedTest::run_vm(const VmCommands& commands, const RunPlan::Step& step,
                        const Listening& listening) {
  std::vector<std::string> environment = overlaid(step.environment, commands.environment);
  environment = overlaid(environment, {"DEX_LOCATION=" + location_});
  for (const CommandWords& words : commands.steps) {
    const std::pair earlier(captured_.out.size(), captured_.err.size());
    run_words(environment, words, listening, captured_);
    if (&words == &commands.steps.back()) {
      captured_.end.expected_code = std::get<RunOptions>(step.action).expected_exit_code;
    } else if (captured_.end.ok()) {
      // As in ART, only what the VM prints is compared.
      captured_.out.resize(earlier.first);
      captured_.err.resize(earlier.second);
    }
    if (!captured_.end.ok()) break;
  }
  if (!commands.noise.empty()) captured_.err = without_noise(captured_.err, commands.noise);
  if (!captured_.end.ok()) captured_.err += target_.crash_log_of(location_);
}

// The command finds the output so far in two files, and may change it there.
void PlacedTest::run_shell(const RunPlan::Step& step, const Listening& listening) {
  const auto& shell = std::get<ShellStep>(step.action);
  const auto files = {std::pair{kStdoutFileName, &captured_.out},
                      {kStderrFileName, &captured_.err}};
  for (const auto& [name, text] : files) {
    write_file(test_.work / name, *text);
    target_.put(test_.work / name, fs::path(location_) / name);
  }
  Captured own;
  run_words(overlaid(step.environment, {"DEX_LOCATION=" + location_}),
            {target_.name().empty() ? "bash" : "sh", "-c", shell.command}, listening, own);
  captured_.end = own.end;
  captured_.end.expected_code = shell.expected_code.value_or(own.end.status.code);
  captured_.end.command = fmt::format("{}\n{}{}", shell.command, own.out, own.err);
  for (const auto& [name, text] : files) {
    fetch(name);
    const fs::path file = test_.work / name;
    *text = is_present(file) ? read_file(file, 2 * kMaxLaunchOutputBytes) : "";
  }
}

void PlacedTest::run_words(const std::vector<std::string>& environment, const CommandWords& words,
                           const Listening& listening, Captured& captured) {
  if (site_.shows_commands) fmt::print(stderr, "{}\n", as_shell_line(words, shell_quote));
  captured.end = {};
  capture(target_.command_in(location_, environment, words), listening, captured);
}

void PlacedTest::fetch(const std::string& name) {
  const fs::path file = fs::path(location_) / name;
  if (target_.name().empty() || !target_.has_file(file)) return;
  AtomicFile copy(test_.work / name);
  stream_file_of(target_, file, [&](std::string_view piece) { copy.write(piece); });
  copy.commit();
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
