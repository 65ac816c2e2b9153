#include "support/warden.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <mutex>
#include <set>

#include "support/error.h"
#include "support/fd.h"
#include "support/spawn.h"

namespace deoptcheck {
namespace {

// A descendant that leads a group is spared: it is a daemon, or has some cleaning up to do.
constexpr const char* kKillLastList = R"(trap '' HUP INT QUIT TERM
while read -r line; do listed=$line; done
kill_tree() {
  kill -STOP "$1"
  for child in $(command -p cat /proc/"$1"/task/*/children); do
    kill -0 -"$child" || kill_tree "$child"
  done
  kill -KILL "$1"
}
for process in $listed; do kill -KILL -"$process" || kill_tree "$process"; done)";

// Kills the processes that it was last told of, when this object goes or this process ends.
class Warden {
 public:
  Warden() {
    auto [ours, theirs] = make_socket_pair();
    const Fd nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    shell_ = spawn({.argv = {"/bin/sh", "-c", kKillLastList},
                    .descriptors = {{0, theirs.get()}, {1, nowhere.get()}, {2, nowhere.get()}},
                    .set_environment = {"listed="},
                    .own_process_group = true});
    link_ = std::move(ours);
  }
  ~Warden() {
    ::shutdown(link_.get(), SHUT_WR);
    while (::waitpid(shell_, nullptr, 0) < 0 && errno == EINTR) continue;
  }
  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;

  // This fails only if someone has killed the shell, which is no reason to stop the work.
  void watch(const std::set<pid_t>& processes) const {
    std::ignore = write_all(link_.get(), fmt::format("{}\n", fmt::join(processes, " ")));
  }

 private:
  Fd link_;
  pid_t shell_ = -1;
};

class Children {
 public:
  // Never destroyed, since threads may still have children when the program exits.
  static Children& all() {
    static auto* const children = new Children();
    return *children;
  }

  pid_t add(const Command& command) {
    const std::lock_guard lock(mutex_);
    // It starts first, so that the child is unwatched for as short a time as can be.
    if (!warden_) warden_.emplace();
    try {
      const pid_t child = spawn(command);
      children_.insert(child);
      tell_warden();
      return child;
    } catch (const InputError&) {
      tell_warden();
      throw;
    }
  }

  void remove(pid_t child) {
    const std::lock_guard lock(mutex_);
    if (children_.erase(child) > 0) tell_warden();
  }

 private:
  void tell_warden() {
    warden_->watch(children_);
    if (children_.empty()) warden_.reset();
  }

  std::mutex mutex_;
  std::set<pid_t> children_;
  std::optional<Warden> warden_;
};

}  // namespace

pid_t spawn_watched(const Command& command) { return Children::all().add(command); }

void stop_watching(pid_t child) { Children::all().remove(child); }

void kill_with_descendants(pid_t child) {
  try {
    Warden().watch({child});
  } catch (const InputError&) {
    // With no shell to find the descendants, the child itself must still go.
  }
  ::kill(child, SIGKILL);
}

}  // namespace deoptcheck
