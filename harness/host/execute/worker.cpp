#include "harness/host/execute/worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>

#include "harness/model/worker_files.h"
#include "support/error.h"

namespace deoptcheck {
namespace {

using namespace std::chrono_literals;

constexpr size_t kKeptOutputBytes = kMiB;
// A worker sends a heartbeat every second unless its whole process is stuck.
constexpr std::chrono::seconds kSilenceOfDeadWorker{60};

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
  for (std::string& entry : staged.class_path) entry = target.stage(entry);
  auto [ours, theirs] = make_socket_pair();
  Pipe output = make_pipe();
  process_ = target.start_worker(staged, theirs.get(), output.write_end.get());
  link_ = {std::move(ours)};
  output_ = {std::move(output.read_end), kKeptOutputBytes};
  usable_ = write_all(link_.fd.get(), encode(Start{staged, process_->directory(), asks_for_build}));
}

Worker::~Worker() {
  if (idle_ && wants_clean_exit(launch_) && write_all(link_.fd.get(), encode(Stop{}))) {
    read_until({&link_, &output_},
               {.is_done = [this] { return !link_.fd; }, .deadline = Clock::now() + 20s});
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
                                   last_lines(output_.text)));
    }
    if (auto* identity = std::get_if<VmIdentity>(&std::get<FromWorker>(answer))) {
      identity_ = *identity;
      idle_ = true;
    }
  }
  return *identity_;
}

Calibration Worker::calibrate() {
  identity();
  idle_ = usable_ = false;
  const Clock::time_point deadline = Clock::now() + 120s;
  if (!write_all(link_.fd.get(), encode(Calibrate{}))) return {};
  while (true) {
    auto answer = receive(deadline);
    auto* message = std::get_if<FromWorker>(&answer);
    if (message == nullptr || std::holds_alternative<Stalled>(*message)) return {};
    if (auto* calibration = std::get_if<Calibration>(message)) {
      idle_ = usable_ = true;
      return std::move(*calibration);
    }
  }
}

Reply Worker::run(Request request, double timeout_seconds, const Hook& hook) {
  Body& body = request.body;
  body.jar = target_.stage(body.jar);
  body.manifest_file = target_.stage(body.manifest_file);
  for (std::string& resource : body.resources) resource = target_.stage(resource);
  if (!body.extra_jar.empty()) body.extra_jar = target_.stage(body.extra_jar);
  identity();
  ++runs_;
  idle_ = usable_ = false;
  output_.text.clear();
  if (!write_all(link_.fd.get(), encode(request))) return died({});

  const auto limit = std::chrono::milliseconds(static_cast<int64_t>(timeout_seconds * 1000));
  const Clock::time_point deadline =
      timeout_seconds > 0 ? Clock::now() + limit : Clock::time_point::max();
  std::optional<Ending> ending;
  while (true) {
    auto answer = receive(deadline);
    if (const auto* silence = std::get_if<Silence>(&answer)) {
      if (*silence == Silence::kEnded || ending) return died(ending);
      if (Clock::now() < deadline)
        return hung(Death::Cause::kHung, "the VM's process stopped answering", std::nullopt);
      return hung(Death::Cause::kOverTime,
                  fmt::format("the run took more than {} s", timeout_seconds), std::nullopt);
    }
    auto& message = std::get<FromWorker>(answer);
    if (auto* observation = std::get_if<Observation>(&message)) {
      idle_ = true;
      usable_ = !observation->worker_is_spent;
      return std::move(*observation);
    }
    if (const auto* stalled = std::get_if<Stalled>(&message); stalled != nullptr && !ending) {
      return hung(Death::Cause::kHung,
                  fmt::format("the VM hung: no progress for {:.0f} s", stalled->seconds),
                  stalled->position);
    }
    if (const auto* original = std::get_if<ClassToHook>(&message))
      std::ignore = write_all(link_.fd.get(), encode(hook ? hook(*original) : HookedClass()));
    if (const auto* last_words = std::get_if<Ending>(&message)) ending = *last_words;
  }
}

std::string Worker::last_trace() {
  if (!idle_ || !write_all(link_.fd.get(), encode(SendTrace{}))) return "";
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
  std::optional<FromWorker> message;
  bool is_garbled = false;
  const bool is_debugged = !launch_.gdb_script.empty();
  const auto has_answer = [&] {
    // At a debugger's terminal, Ctrl-C is for the debugger.
    if (!is_debugged && cancelled_()) throw Cancelled();
    try {
      if (!message) message = take_message<FromWorker>(link_.text);
    } catch (const std::exception& garbled) {
      output_.text += fmt::format("\nthe worker sent {}\n", garbled.what());
      is_garbled = true;
    }
    return message || is_garbled || !link_.fd;
  };
  const ReadEnd end =
      read_until({&link_, &output_},
                 {.is_done = has_answer,
                  .writer_has_ended = [this] { return process_->has_ended(); },
                  .deadline = is_debugged ? Clock::time_point::max() : deadline,
                  .silence = is_debugged ? std::nullopt : std::optional(kSilenceOfDeadWorker)});
  if (end == ReadEnd::kEnded) has_answer();
  if (message) return *std::move(message);
  return end == ReadEnd::kDone || end == ReadEnd::kEnded ? Silence::kEnded : Silence::kDeadline;
}

ExitStatus Worker::end() {
  idle_ = usable_ = false;
  const ExitStatus status = process_->kill();
  read_pending({&link_, &output_});
  return status;
}

VmFamily::FileReader Worker::own_files() const {
  return [this](const char* name, size_t limit) { return process_->read_end_of(name, limit); };
}

void Worker::add_diverted_output() {
  output_.text += family_of(launch_.vm_library).diverted_output(own_files());
}

Death Worker::died(const std::optional<Ending>& ending) {
  // A process closes its link a moment before it has a status.
  const bool has_ended =
      read_until({&output_}, {.writer_has_ended = [this] { return process_->has_ended(); },
                              .deadline = Clock::now() + 2s}) == ReadEnd::kEnded;
  const ExitStatus status = end();
  target_.require_health();
  add_diverted_output();
  std::optional<CrashReport> report = family_of(launch_.vm_library).crash_report(own_files());
  Death death = report ? std::move(*report).as_death() : Death();
  if (ending) death.position = ending->position;
  if (report) return death;
  if (ending && ending->exit_status) {
    death.cause = Death::Cause::kExited;
    death.message =
        fmt::format("the VM exited with status {} in the middle of the run", *ending->exit_status);
    death.symptom = "the VM exited in the middle of the run";
  } else if (!ending && has_ended && status.is_from_outside()) {
    death.cause = Death::Cause::kKilled;
    death.symptom = death.message = fmt::format(
        "the VM's process {} from outside, perhaps for want of memory", status.describe());
  } else {
    death.symptom = death.message = "the VM " + status.describe();
  }
  if (std::string logged = target_.crash_log_of(process_->directory()); !logged.empty()) {
    death.message += '\n' + logged.substr(0, logged.find('\n'));
    death.log_name = "logcat.txt";
    death.log = output_.text + logged;
  } else if (!trim(output_.text).empty()) {
    death.message += '\n' + last_lines(output_.text);
    death.log_name = "output.txt";
    death.log = output_.text;
  }
  return death;
}

Death Worker::hung(Death::Cause cause, std::string message, std::optional<Position> position) {
  target_.require_health();
  if (family_of(launch_.vm_library).crash_report(own_files())) return died({});
  // SIGQUIT makes a VM print its threads' stacks, unless it is too stuck for that.
  process_->send_quit_signal();
  const size_t before = output_.text.size();
  const Clock::time_point deadline = Clock::now() + 1s;
  read_until({&output_},
             {.is_done = [&] { return output_.text.size() != before; }, .deadline = deadline});
  read_until({&output_}, {.deadline = deadline, .silence = 100ms});
  // On Android, the answer to that goes to a file which a shell may not read.
  process_->abort_for_log();
  end();
  add_diverted_output();
  output_.text += target_.crash_log_of(process_->directory());
  return {cause,        std::move(message), "the VM hangs", std::move(position),
          "stacks.txt", output_.text};
}

}  // namespace deoptcheck
