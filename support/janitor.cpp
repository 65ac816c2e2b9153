#include "support/janitor.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "support/error.h"

namespace deoptcheck {
namespace {

// The pipe closes however this process ends. The second removal is for its children's last writes.
constexpr const char* kWaitThenRemove =
    R"(trap '' HUP INT QUIT TERM; read -r _; rm -rf "$0"; sleep 1; chmod -R u+rwx "$0"; rm -rf "$0")";

// A test may have made its own directories read-only.
void remove_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error || !fs::is_directory(fs::symlink_status(path, error))) return;
  fs::permissions(path, fs::perms::owner_all, fs::perm_options::add, error);
  for (fs::directory_iterator entry(path, error), end; entry != end; entry.increment(error)) {
    remove_tree(*entry);
  }
  fs::remove(path, error);
}

}  // namespace

// The shell is no ChildProcess, since it must outlive this process.
Janitor::Janitor(const fs::path& path) : path_(fs::absolute(path)) {
  Pipe pipe = make_pipe();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, pipe.read_end.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  const std::array<const char*, 5> argv = {"/bin/sh", "-c", kWaitThenRemove, path_.c_str()};
  // The shell then looks for rm in the system's own directories.
  const std::array<char*, 1> no_environment = {};
  const int error = ::posix_spawn(&shell_, argv[0], &actions, &attributes,
                                  const_cast<char* const*>(argv.data()), no_environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    remove_tree(path_);
    throw InputError("/bin/sh: cannot run: " + describe_errno(error));
  }
  lifeline_ = std::move(pipe.write_end);
}

Janitor::~Janitor() {
  if (lifeline_) remove_tree(path_);
  dismiss();
}

void Janitor::dismiss() {
  if (!lifeline_) return;
  ::kill(shell_, SIGKILL);
  while (::waitpid(shell_, nullptr, 0) < 0 && errno == EINTR) continue;
  lifeline_.reset();
}

}  // namespace deoptcheck
