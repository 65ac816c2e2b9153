#include "harness/host/execute/worker.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <array>

#include "harness/model/worker_files.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

using namespace std::chrono_literals;

constexpr size_t kKeptOutputBytes = kMiB;
constexpr int kPollMilliseconds = 100;
// A worker sends a heartbeat every second unless its whole process is stuck.
constexpr int kSilentPollsOfDeadWorker = 600;

std::string last_lines(std::string_view output) {
  constexpr size_t kBytes = 1000;
  output = trim(output);
  return std::string(output.substr(output.size() - std::min(output.size(), kBytes)));
}

bool wants_clean_exit(const Launch& launch) {
  return std::getenv(kAgentOptionsVariable) != nullptr ||
         std::ranges::any_of(launch.options, [](const std::string& option) {
           return option.find("Log") != std::string::npos || option.starts_with("-Xlog") ||
                  option.find("agent") != std::string::npos;
         });
}

}  // namespace

Worker::Worker(Target& target, Launch launch, std::function<bool()> cancelled, bool asks_for_build)
    : target_(target), launch_(std::move(launch)), cancelled_(std::move(cancelled)) {
  Launch staged = launch_;
  staged.shim = target.shim();
  staged.runtime_jar = target.stage(launch_.runtime_jar);
  auto [ours, theirs] = make_socket_pair();
  Pipe output = make_pipe();
  process_ = target.start_worker(staged, theirs.get(), output.write_end.get());
  link_ = std::move(ours);
  output_pipe_ = std::move(output.read_end);
  usable_ = write_all(link_.get(), encode(Start{staged, process_->directory(), asks_for_build}));
}

Worker::~Worker() {
  if (idle_ && wants_clean_exit(launch_) && write_all(link_.get(), encode(Stop{}))) {
    const Clock::time_point deadline = Clock::now() + 20s;
    while (link_ && Clock::now() < deadline) poll_once(kPollMilliseconds);
  }
  end();
}

const VmIdentity& Worker::identity() {
  while (!identity_) {
    auto answer = receive(Clock::now() + 120s);
    if (std::holds_alternative<Silence>(answer)) {
      const ExitStatus status = end();
      target_.require_health();
      add_diverted_output();
      const std::string where = target_.name().empty() ? "" : target_.name() + ": ";
      const std::string with =
          launch_.options.empty() ? "" : fmt::format(" with {}", fmt::join(launch_.options, " "));
      throw InputError(fmt::format("{}{}: the VM does not start{}: it {}\n{}", where,
                                   launch_.vm_library, with, status.describe(),
                                   last_lines(output_)));
    }
    if (auto* identity = std::get_if<VmIdentity>(&std::get<FromWorker>(answer))) {
      identity_ = *identity;
      idle_ = true;
    }
  }
  return *identity_;
}

Reply Worker::run(Request request, double timeout_seconds) {
  request.jar = target_.stage(request.jar);
  request.manifest_file = target_.stage(request.manifest_file);
  for (std::string& resource : request.resources) resource = target_.stage(resource);
  if (!request.extra_jar.empty()) request.extra_jar = target_.stage(request.extra_jar);
  identity();
  ++runs_;
  idle_ = usable_ = false;
  output_.clear();
  if (!write_all(link_.get(), encode(request))) return died({});

  const auto limit = std::chrono::milliseconds(static_cast<int64_t>(timeout_seconds * 1000));
  const Clock::time_point deadline =
      timeout_seconds > 0 ? Clock::now() + limit : Clock::time_point::max();
  std::optional<Ending> ending;
  while (true) {
    auto answer = receive(deadline);
    if (const auto* silence = std::get_if<Silence>(&answer)) {
      if (*silence == Silence::kEnded || ending) return died(ending);
      return hung(timeout_seconds > 0 ? fmt::format("the run took more than {} s", timeout_seconds)
                                      : "the VM's process stopped answering",
                  std::nullopt);
    }
    auto& message = std::get<FromWorker>(answer);
    if (auto* observation = std::get_if<Observation>(&message)) {
      idle_ = true;
      usable_ = !observation->worker_is_spent;
      Reply reply;
      reply.observation = std::move(*observation);
      return reply;
    }
    if (const auto* stalled = std::get_if<Stalled>(&message); stalled != nullptr && !ending) {
      return hung(fmt::format("the VM hung: no progress for {:.0f} s", stalled->seconds),
                  stalled->position);
    }
    if (const auto* last_words = std::get_if<Ending>(&message)) ending = *last_words;
  }
}

std::string Worker::last_trace() {
  if (!idle_ || !write_all(link_.get(), encode(SendTrace{}))) return "";
  const Clock::time_point deadline = Clock::now() + 10s;
  while (true) {
    auto answer = receive(deadline);
    if (std::holds_alternative<Silence>(answer)) {
      idle_ = usable_ = false;
      return "";
    }
    if (auto* trace = std::get_if<TraceFile>(&std::get<FromWorker>(answer))) return trace->bytes;
  }
}

std::variant<FromWorker, Worker::Silence> Worker::receive(Clock::time_point deadline) {
  // Polls are counted, not timed, so that a suspended machine does not look like a dead worker.
  for (int silent_polls = 0; silent_polls < kSilentPollsOfDeadWorker;) {
    if (cancelled_()) throw Cancelled();
    try {
      if (auto message = take_message<FromWorker>(received_)) return *std::move(message);
    } catch (const std::exception& garbled) {
      output_ += fmt::format("\nthe worker sent {}\n", garbled.what());
      return Silence::kEnded;
    }
    if (!link_) return Silence::kEnded;
    if (Clock::now() > deadline) break;
    if (poll_once(kPollMilliseconds)) continue;
    // A child of the case may hold the link open after the worker has gone.
    if (process_->has_ended()) return Silence::kEnded;
    ++silent_polls;
  }
  return Silence::kDeadline;
}

bool Worker::poll_once(int milliseconds) {
  std::array<pollfd, 2> ends = {{{link_.get(), POLLIN, 0}, {output_pipe_.get(), POLLIN, 0}}};
  if (::poll(ends.data(), ends.size(), milliseconds) <= 0) return false;
  if (ends[0].revents != 0 && !read_some(link_.get(), received_)) link_.reset();
  if (ends[1].revents != 0 && !read_some(output_pipe_.get(), output_)) output_pipe_.reset();
  if (output_.size() > 2 * kKeptOutputBytes) output_.erase(0, output_.size() - kKeptOutputBytes);
  return true;
}

ExitStatus Worker::end() {
  idle_ = usable_ = false;
  const ExitStatus status = process_->kill();
  for (int reads = 0; reads < 64 && poll_once(0); ++reads) continue;
  return status;
}

VmFamily::FileReader Worker::own_files() const {
  return [this](const char* name, size_t limit) { return process_->read_end_of(name, limit); };
}

void Worker::add_diverted_output() {
  output_ += family_of(launch_.vm_library).diverted_output(own_files());
}

Reply Worker::died(const std::optional<Ending>& ending) {
  const ExitStatus status = end();
  target_.require_health();
  add_diverted_output();
  Reply reply;
  if (ending) reply.position = ending->position;
  if (auto report = family_of(launch_.vm_library).crash_report(own_files())) {
    reply.log = std::move(report->text);
    reply.log_name = report->file_name;
    reply.message = "the VM crashed: " + report->headline;
    return reply;
  }
  reply.message = ending && ending->exit_status
                      ? fmt::format("the VM exited with status {} in the middle of the run",
                                    *ending->exit_status)
                      : "the VM " + status.describe();
  if (!trim(output_).empty()) {
    reply.message += '\n' + last_lines(output_);
    reply.log_name = "output.txt";
    reply.log = output_;
  }
  return reply;
}

Reply Worker::hung(std::string message, std::optional<Position> position) {
  target_.require_health();
  if (family_of(launch_.vm_library).crash_report(own_files())) return died({});
  // SIGQUIT makes a VM print its threads' stacks, unless it is too stuck for that.
  process_->send_quit_signal();
  const size_t before = output_.size();
  const Clock::time_point deadline = Clock::now() + 1s;
  while (Clock::now() < deadline) {
    if (!poll_once(kPollMilliseconds) && output_.size() != before) break;
  }
  end();
  add_diverted_output();
  return {std::nullopt,        Verdict::kTimeout, std::move(message),
          std::move(position), "stacks.txt",      output_};
}

}  // namespace deoptcheck
