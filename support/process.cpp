#include "support/process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "support/error.h"
#include "support/files.h"
#include "support/inflow.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

std::vector<char*> as_pointers(const std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(const Command& command) {
  const auto name_of = [](std::string_view entry) { return entry.substr(0, entry.find('=')); };
  std::vector<std::string> entries = command.set_environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const auto same = [&](const std::string& other) { return name_of(other) == name_of(*entry); };
    if (std::ranges::none_of(command.unset_environment, same) &&
        std::ranges::none_of(command.set_environment, same)) {
      entries.emplace_back(*entry);
    }
  }
  return entries;
}

}  // namespace

std::string ExitStatus::describe() const {
  if (signal != 0) return fmt::format("was ended by signal {} ({})", signal, ::strsignal(signal));
  return fmt::format("exited with status {}", code);
}

ChildProcess::ChildProcess(const Command& command) : own_process_group_(command.own_process_group) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Copies above every target, so that one mapping cannot overwrite the source of the next.
  constexpr int kAboveTargets = 16;
  std::vector<Fd> copies;
  for (const auto& [theirs, ours] : command.descriptors) {
    copies.emplace_back(::fcntl(ours, F_DUPFD_CLOEXEC, kAboveTargets));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), theirs);
  }

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  sigaddset(&signals, SIGQUIT);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                            (own_process_group_ ? POSIX_SPAWN_SETPGROUP : 0));

  const std::vector<std::string> environment = environment_of(command);
  const int error =
      ::posix_spawnp(&pid_, command.argv.at(0).c_str(), &actions, &attributes,
                     as_pointers(command.argv).data(), as_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError(fmt::format("{}: cannot run: {}", command.argv[0], describe_errno(error)));
  }
}

ChildProcess::~ChildProcess() { kill(); }

void ChildProcess::send_signal(int signal) const {
  if (!status_) ::kill(pid_, signal);
}

// Leaves the process unreaped, so that its id cannot be reused before kill() has swept its group.
bool ChildProcess::has_ended() const {
  if (status_) return true;
  siginfo_t info{};
  return ::waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

ExitStatus ChildProcess::wait() {
  if (!status_) {
    int raw = 0;
    while (::waitpid(pid_, &raw, 0) < 0 && errno == EINTR) continue;
    status_ = WIFSIGNALED(raw) ? ExitStatus{0, WTERMSIG(raw)} : ExitStatus{WEXITSTATUS(raw), 0};
  }
  return *status_;
}

ExitStatus ChildProcess::kill() {
  if (!status_) ::kill(own_process_group_ ? -pid_ : pid_, SIGKILL);
  return wait();
}

CommandOutput run_command(Command command) {
  const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe output = make_pipe();
  const int sink = output.write_end.get();
  command.descriptors.insert(command.descriptors.begin(),
                             {{0, no_input.get()}, {1, sink}, {2, sink}});
  ChildProcess child(command);
  output.write_end.reset();

  Inflow printed{std::move(output.read_end)};
  const auto drop_excess = [&] {
    printed.text.resize(std::min(printed.text.size(), 64 * kMiB));
    return false;
  };
  read_until({&printed},
             {.is_done = drop_excess, .writer_has_ended = [&] { return child.has_ended(); }});
  return {child.wait(), std::move(printed.text)};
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
