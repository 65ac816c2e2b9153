#include "runner/run_test/capture.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>

#include <array>

#include "harness/host/execute/worker.h"
#include "runner/gate/interrupt.h"
#include "support/files.h"

namespace deoptcheck::run_test {
namespace {

constexpr size_t kMostOutputMiB = 64;

// False if neither pipe had anything.
bool read_either(std::array<Fd, 2>& pipes, int milliseconds, Captured& captured) {
  std::array<pollfd, 2> ends = {{{pipes[0].get(), POLLIN, 0}, {pipes[1].get(), POLLIN, 0}}};
  if (::poll(ends.data(), ends.size(), milliseconds) <= 0) return false;
  if (ends[0].revents != 0 && !read_some(pipes[0].get(), captured.out)) pipes[0].reset();
  if (ends[1].revents != 0 && !read_some(pipes[1].get(), captured.err)) pipes[1].reset();
  return true;
}

bool is_over_limit(const Captured& captured) {
  return captured.out.size() + captured.err.size() > kMostOutputMiB * kMiB;
}

}  // namespace

void capture(Command command, const Listening& listening, Captured& captured) {
  const Fd no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe out = make_pipe();
  Pipe err = make_pipe();
  // What is passed on runs in the foreground, where it may be a debugger, and in its caller's
  // group.
  command.own_process_group = listening.streams != Listening::Streams::kPassedOn;
  if (command.own_process_group) {
    const Pipe& second = listening.streams == Listening::Streams::kMerged ? out : err;
    command.descriptors = {
        {0, no_input.get()}, {1, out.write_end.get()}, {2, second.write_end.get()}};
  }
  // A JVM would say on stderr that it has picked them up.
  command.unset_environment = {"JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS"};
  ChildProcess process(command);
  out.write_end.reset();
  err.write_end.reset();

  std::array<Fd, 2> pipes = {std::move(out.read_end), std::move(err.read_end)};
  while (!process.has_ended() && captured.cut_short.empty()) {
    read_either(pipes, pipes[0] || pipes[1] ? 100 : 1, captured);
    if (runner::stop_requested()) throw Cancelled();
    if (std::chrono::steady_clock::now() > listening.deadline) captured.cut_short = "timed out";
    if (is_over_limit(captured))
      captured.cut_short = fmt::format("printed more than {} MiB", kMostOutputMiB);
  }
  captured.status = process.kill();
  while (!is_over_limit(captured) && read_either(pipes, 0, captured)) continue;
}

}  // namespace deoptcheck::run_test
