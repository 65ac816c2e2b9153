#include "runner/prof/perf_recorder.h"

#include <fmt/format.h>
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include <csignal>
#include <fstream>

#include "support/error.h"

namespace deoptcheck::runner::prof {
namespace {

volatile std::sig_atomic_t running_perf = 0;

// Lets this process outlive the signals that end the command, so that it can report. The terminal
// sends Ctrl-C to perf as well; SIGTERM is passed on.
class ScopedSignalRelay {
 public:
  explicit ScopedSignalRelay(pid_t perf) {
    running_perf = perf;
    struct sigaction action {};
    action.sa_handler = [](int signal) {
      if (signal == SIGTERM) ::kill(running_perf, SIGTERM);
    };
    ::sigaction(SIGINT, &action, &on_interrupt_);
    ::sigaction(SIGTERM, &action, &on_termination_);
  }
  ~ScopedSignalRelay() {
    ::sigaction(SIGINT, &on_interrupt_, nullptr);
    ::sigaction(SIGTERM, &on_termination_, nullptr);
  }
  ScopedSignalRelay(const ScopedSignalRelay&) = delete;
  ScopedSignalRelay& operator=(const ScopedSignalRelay&) = delete;

 private:
  struct sigaction on_interrupt_ {};
  struct sigaction on_termination_ {};
};

// The errno of counting this process's own time, or 0.
int try_perf_event(bool wants_kernel) {
  perf_event_attr event{};
  event.size = sizeof event;
  event.type = PERF_TYPE_SOFTWARE;
  event.config = PERF_COUNT_SW_CPU_CLOCK;
  event.disabled = event.exclude_hv = 1;
  event.exclude_kernel = wants_kernel ? 0 : 1;
  const Fd fd(static_cast<int>(::syscall(SYS_perf_event_open, &event, 0, -1, -1, 0)));
  return fd ? 0 : errno;
}

std::optional<int> read_paranoid_level() {
  int level = 0;
  if (std::ifstream("/proc/sys/kernel/perf_event_paranoid") >> level) return level;
  return {};
}

void require_program(const std::string& program) {
  const bool is_path = program.find('/') != std::string::npos;
  if (is_path ? ::access(program.c_str(), X_OK) == 0 : find_on_path(program).has_value()) return;
  throw InputError(
      fmt::format("{}: cannot run: {}", program, is_path ? describe_errno(errno) : "not on PATH"));
}

std::vector<std::string> perf_arguments(const Sampling& sampling, const fs::path& recording) {
  std::vector<std::string> words = {"perf",
                                    "record",
                                    "--no-buildid-cache",
                                    "--clockid=mono",
                                    "--event=" + sampling.event,
                                    fmt::format("--freq={}", sampling.frequency),
                                    "-o",
                                    recording};
  if (!sampling.kernel) words.emplace_back("--all-user");
  if (sampling.call_graph) words.emplace_back("-g");
  words.emplace_back("--");
  return words;
}

}  // namespace

std::string advice_on_perf_access(int error, std::optional<int> paranoid, bool wants_kernel) {
  const int highest = wants_kernel ? 1 : 2;
  const std::string sysctl = fmt::format("sudo sysctl kernel.perf_event_paranoid={}", highest);
  if (error == 0) {
    return fmt::format(
        "see its message above. If it is not permitted, run `{}`; if the event is not supported, "
        "pick another with --event",
        sysctl);
  }
  if (error != EACCES && error != EPERM) {
    return fmt::format("this kernel has no perf events ({}); it needs CONFIG_PERF_EVENTS",
                       describe_errno(error));
  }
  if (paranoid && *paranoid > highest) {
    return fmt::format("it is not permitted, since kernel.perf_event_paranoid is {}; run `{}`",
                       *paranoid, sysctl);
  }
  return "it is not permitted by a seccomp filter or a security module; start a container with "
         "--cap-add=PERFMON";
}

ExitStatus record_with_perf(Command command, const Sampling& sampling, const fs::path& recording) {
  if (!find_on_path("perf")) {
    throw InputError(
        "perf is missing: it is not on PATH. Install linux-perf (Debian), linux-tools-generic "
        "(Ubuntu) or perf (Fedora)");
  }
  require_program(command.argv.at(0));
  const std::vector<std::string> prefix = perf_arguments(sampling, recording);
  command.argv.insert(command.argv.begin(), prefix.begin(), prefix.end());

  ChildProcess perf(command);
  const ScopedSignalRelay relay(perf.pid());
  const ExitStatus status = perf.wait();
  std::error_code missing;
  if (fs::file_size(recording, missing) == 0 || missing) {
    throw InputError(fmt::format("perf {} and recorded nothing: {}", status.describe(),
                                 advice_on_perf_access(try_perf_event(sampling.kernel),
                                                       read_paranoid_level(), sampling.kernel)));
  }
  return status;
}

}  // namespace deoptcheck::runner::prof
