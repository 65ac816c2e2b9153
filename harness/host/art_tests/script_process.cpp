#include "harness/host/art_tests/script_process.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "support/error.h"
#include "support/inflow.h"
#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

constexpr size_t kShownScriptOutputBytes = 4000;
constexpr size_t kMaxScriptMessageBytes = 16 * kMiB;
constexpr int kMostScriptCalls = 10'000;
constexpr std::chrono::minutes kLongestScriptStep{30};
constexpr int kScriptLinkFd = 3;

class ScriptProcess {
 public:
  ScriptProcess(const ScriptPlace& place, const std::string& script,
                const std::vector<std::string>& words)
      : place_(place), name_(place.test / script) {
    auto [ours, theirs] = make_socket_pair();
    Pipe output = make_pipe();
    const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    Command command{.argv = {"/bin/sh", "-c", R"(cd "$0" && exec "$@")", place.work},
                    .descriptors = {{0, no_input.get()},
                                    {1, output.write_end.get()},
                                    {2, output.write_end.get()},
                                    {kScriptLinkFd, theirs.get()}},
                    .set_environment = place.environment,
                    .own_process_group = true};
    command.argv.insert(command.argv.end(), words.begin(), words.end());
    process_.emplace(command);
    link_ = {std::move(ours)};
    output_ = {std::move(output.read_end), kShownScriptOutputBytes};
  }

  void send(const nlohmann::json& message) const {
    const auto any_encoding = nlohmann::json::error_handler_t::replace;
    // If it has ended, receive() tells.
    std::ignore = write_all(link_.fd.get(), message.dump(-1, ' ', false, any_encoding) + '\n');
  }

  // Nothing once it has ended.
  std::optional<nlohmann::json> receive() {
    const auto has_line = [this] { return link_.text.ends_with('\n'); };
    const auto is_done = [&] {
      if (place_.cancelled()) throw InputError("the build was interrupted");
      if (link_.text.size() > kMaxScriptMessageBytes) fail(": one call holds more than 16 MiB");
      return has_line();
    };
    const ReadEnd end = read_until({&link_, &output_},
                                   {.is_done = is_done,
                                    .writer_has_ended = [this] { return process_->has_ended(); },
                                    .deadline = ReadLimits::Clock::now() + kLongestScriptStep});
    if (end == ReadEnd::kDeadline)
      fail(fmt::format(": did not end in {} minutes", kLongestScriptStep.count()));
    if (!has_line()) return std::nullopt;
    nlohmann::json message = nlohmann::json::parse(std::exchange(link_.text, {}), nullptr, false);
    if (!message.is_object()) fail(": one of its calls holds text that is not UTF-8");
    return message;
  }

  ExitStatus end() { return process_->kill(); }

  [[noreturn]] void fail(const std::string& rest, bool is_assertion = false) {
    read_pending({&output_});
    const std::string_view printed = trim(output_.text);
    throw ScriptFailure(fmt::format("{}{}{}{}", name_, rest, printed.empty() ? "" : "\n", printed),
                        is_assertion);
  }

 private:
  const ScriptPlace& place_;
  std::string name_;
  std::optional<ChildProcess> process_;
  Inflow link_;
  Inflow output_;
};

}  // namespace

void run_shell_script(const ScriptPlace& place, const std::vector<std::string>& words) {
  std::vector<std::string> command = words;
  command.front().insert(0, "./");
  if (words.front().ends_with(".sh")) command.insert(command.begin(), "bash");
  ScriptProcess script(place, words.front(), command);
  while (script.receive()) continue;
  if (const ExitStatus status = script.end(); !status.ok()) script.fail(": " + status.describe());
}

nlohmann::json run_python_script(const ScriptPlace& place, const std::string& stem,
                                 const nlohmann::json& given,
                                 const std::function<void(const nlohmann::json&)>& serve) {
  const std::string name = stem + ".py";
  if (!find_on_path("python3")) {
    throw NoInterpreter((place.test / name).string() + ": there is no python3 on PATH to run it");
  }
  const fs::path context = place.layout.data("art-tests") / (stem + "_context.py");
  // -E keeps PYTHONOPTIMIZE from turning a script's assertions off.
  ScriptProcess script(place, name, {"python3", "-B", "-E", "-W", "ignore", context});
  script.send(given);
  for (int calls = 0; calls < kMostScriptCalls; ++calls) {
    const std::optional<nlohmann::json> message = script.receive();
    if (!message) script.fail(": Python " + script.end().describe() + " before the script's end");
    if (message->contains("done")) return *message;
    if (const std::string trouble = message->value("trouble", ""); !trouble.empty()) {
      const std::string cause = message->at("cause");
      const std::string rest = message->at("place").get<std::string>() + ": " + cause;
      if (trouble == "unreadable") throw InputError((place.test / name).string() + rest);
      if (trouble != "unknown") script.fail(rest, trouble == "refused");
      throw UnsupportedTest(fmt::format("its {} uses {}, which is not supported", name, cause));
    }
    serve(*message);
    script.send(nullptr);
  }
  script.fail(fmt::format(": makes more than {} calls", kMostScriptCalls));
}

}  // namespace deoptcheck::run_test
