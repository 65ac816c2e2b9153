#include "harness/host/launch/capture.h"

#include <fcntl.h>

#include "harness/host/execute/worker.h"
#include "support/inflow.h"

namespace deoptcheck::run_test {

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

  Inflow printed{.fd = std::move(out.read_end), .text = std::move(captured.out)};
  Inflow errors{.fd = std::move(err.read_end), .text = std::move(captured.err)};
  const auto is_over_limit = [&] {
    if (listening.cancelled()) throw Cancelled();
    return printed.text.size() + errors.text.size() > kMaxLaunchOutputBytes;
  };
  const ReadEnd end =
      read_until({&printed, &errors}, {.is_done = is_over_limit,
                                       .writer_has_ended = [&] { return process.has_ended(); },
                                       .deadline = listening.deadline});
  if (end == ReadEnd::kDeadline) captured.end.cut = CommandEnd::Cut::kTimeout;
  if (end == ReadEnd::kDone) captured.end.cut = CommandEnd::Cut::kTooMuchOutput;
  captured.end.status = process.kill();
  read_pending({&printed, &errors});
  captured.out = std::move(printed.text);
  captured.err = std::move(errors.text);
}

}  // namespace deoptcheck::run_test
