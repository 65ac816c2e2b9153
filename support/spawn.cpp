#include "support/spawn.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>

#include <algorithm>
#include <csignal>

#include "support/error.h"
#include "support/fd.h"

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

// Our own parent may have left SIGCHLD ignored, and then the system discards exit statuses.
void keep_exit_statuses() {
  struct sigaction action {};
  ::sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

pid_t spawn(const Command& command) {
  keep_exit_statuses();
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
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                               (command.own_process_group ? POSIX_SPAWN_SETPGROUP : 0));

  const std::vector<std::string> environment = environment_of(command);
  pid_t pid = -1;
  const int error =
      ::posix_spawnp(&pid, command.argv.at(0).c_str(), &actions, &attributes,
                     as_pointers(command.argv).data(), as_pointers(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError(fmt::format("{}: cannot run: {}", command.argv[0], describe_errno(error)));
  }
  return pid;
}

}  // namespace deoptcheck
