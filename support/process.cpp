#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "support/error.h"
#include "support/files.h"
#include "support/inflow.h"
#include "support/text.h"
#include "support/warden.h"

namespace deoptcheck {

std::string ExitStatus::describe() const {
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal));
  return fmt::format("exited with status {}", code);
}

bool ExitStatus::is_from_outside() const {
  return signal == SIGKILL || signal == SIGTERM || signal == SIGINT || signal == SIGHUP;
}

ChildProcess::ChildProcess(const Command& command)
    : pid_(spawn_watched(command)), own_process_group_(command.own_process_group) {}

ChildProcess::~ChildProcess() { kill(); }

void ChildProcess::send_signal(int signal) const {
  if (!status_) ::kill(pid_, signal);
}

// Leaves the process unreaped, so that its id cannot be reused before wait() has swept its group.
bool ChildProcess::has_ended() const {
  if (status_) return true;
  siginfo_t info{};
  return ::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ExitStatus ChildProcess::wait() {
  if (!status_) {
    siginfo_t info{};
    while (::waitid(P_PID, pid_, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
    if (own_process_group_) ::kill(-pid_, SIGKILL);
    stop_watching(pid_);
    int raw = 0;
    while (::waitpid(pid_, &raw, 0) < 0 && errno == EINTR) continue;
    status_ = WIFSIGNALED(raw) ? ExitStatus{0, WTERMSIG(raw)} : ExitStatus{WEXITSTATUS(raw), 0};
  }
  return *status_;
}

ExitStatus ChildProcess::kill() {
  if (has_ended()) return wait();
  if (own_process_group_) {
    ::kill(-pid_, SIGKILL);
  } else {
    kill_with_descendants(pid_);
  }
  return wait();
}

ExitStatus stream_command(Command command, const std::function<void(std::string_view)>& take) {
  const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe output = make_pipe();
  const int sink = output.write_end.get();
  command.descriptors.insert(command.descriptors.begin(),
                             {{0, no_input.get()}, {1, sink}, {2, sink}});
  ChildProcess child(command);
  output.write_end.reset();

  Inflow printed{std::move(output.read_end)};
  const auto hand_over = [&] {
    take(std::exchange(printed.text, {}));
    return false;
  };
  read_until({&printed},
             {.is_done = hand_over, .writer_has_ended = [&] { return child.has_ended(); }});
  return child.wait();
}

CommandOutput run_command(Command command) {
  constexpr size_t kMostMiB = 64;
  const std::string program = command.argv.at(0);
  std::string text;
  const ExitStatus status = stream_command(std::move(command), [&](std::string_view piece) {
    if (text.append(piece).size() <= kMostMiB * kMiB) return;
    throw InputError(fmt::format("{}: printed more than {} MiB", program, kMostMiB));
  });
  return {status, std::move(text)};
}

std::optional<fs::path> find_on_path(const std::string& program) {
  const char* path = std::getenv("PATH");
  for (const std::string_view directory : split(path != nullptr ? path : "", ':')) {
    fs::path candidate = fs::path(directory) / program;
    std::error_code ignored;
    if (::access(candidate.c_str(), X_OK) == 0 && fs::is_regular_file(candidate, ignored)) {
      return candidate;
    }
  }
  return {};
}

}  // namespace deoptcheck
