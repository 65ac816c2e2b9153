#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace deoptcheck {

// How a process ended: by exit, or by a signal.
struct ExitStatus {
  int code = 0;
  int signal = 0;

  bool ok() const { return code == 0 && signal == 0; }
  // No program sends itself one of those signals.
  bool is_from_outside() const;
  std::string describe() const;
};

struct Command {
  std::vector<std::string> argv;
  // The child's descriptor first, then ours. Standard streams that are not named are inherited.
  std::vector<std::pair<int, int>> descriptors = {};
  std::vector<std::string> unset_environment = {};
  std::vector<std::string> set_environment = {};  // NAME=VALUE
  // In a group of its own, Ctrl-C does not reach the child, and its children end with it.
  bool own_process_group = false;
};

// A running process, which is killed unless it has ended when this object goes.
class ChildProcess {
 public:
  // Throws InputError if the program cannot be started.
  explicit ChildProcess(const Command& command);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  pid_t pid() const { return pid_; }
  void send_signal(int signal) const;
  bool has_ended() const;
  ExitStatus wait();
  ExitStatus kill();

 private:
  pid_t pid_ = -1;
  bool own_process_group_;
  std::optional<ExitStatus> status_;
};

struct CommandOutput {
  ExitStatus status;
  std::string text;  // stdout, and stderr unless the command names it
};

// Runs a command to its end, with no input, and hands over its output piece by piece.
ExitStatus stream_command(Command command, const std::function<void(std::string_view)>& take);

// The same, with the whole output. Throws InputError if that is more than 64 MiB.
CommandOutput run_command(Command command);

std::optional<std::filesystem::path> find_on_path(const std::string& program);

}  // namespace deoptcheck
