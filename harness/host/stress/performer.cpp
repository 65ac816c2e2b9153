#include "harness/host/stress/performer.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>

#include "harness/host/stress/stress_server.h"
#include "harness/host/target/gdb.h"
#include "support/inflow.h"

namespace deoptcheck {
namespace {

constexpr size_t kKeptWorkloadOutputBytes = 256 * 1024;

// LD_PRELOAD cannot name a file whose path has a blank or a colon.
std::vector<fs::path> chain_for_preloading() {
  std::vector<fs::path> chain = temp_chain();
  std::erase_if(chain, [](const fs::path& path) {
    return fs::absolute(path).string().find_first_of(" :$") != std::string::npos;
  });
  return chain;
}

ReadLimits::Clock::time_point deadline_after(double limit_seconds) {
  if (limit_seconds <= 0) return ReadLimits::Clock::time_point::max();
  return ReadLimits::Clock::now() +
         std::chrono::milliseconds(static_cast<int64_t>(limit_seconds * 1000));
}

}  // namespace

Performer::Performer(Means means, Workload& workload)
    : means_(std::move(means)), workload_(workload), root_("deoptcheck-", chain_for_preloading()) {
  if (!workload.traits().is_test) input_.emplace(root_.path() / "stdin");
}

Command Performer::command_for(Workload::Start start, Manner manner) const {
  Command command{.argv = std::move(start.argv), .set_environment = std::move(start.environment)};
  if (!means_.gdb_script.empty() && manner == Manner::kStressed) {
    const std::vector<std::string> gdb = words_of_gdb(means_.gdb_script);
    command.argv.insert(command.argv.begin() + static_cast<ptrdiff_t>(start.launcher), gdb.begin(),
                        gdb.end());
  }
  return command;
}

// How it ends does not matter. If it leaves something amiss, the workload will fail without stress.
void Performer::take_step(const Workload::Step& step) const {
  const Fd nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Pipe printed = make_pipe();
  const int sink = printed.write_end.get();
  const ChildProcess process({.argv = step.argv,
                              .descriptors = {{0, nothing.get()}, {1, sink}, {2, sink}},
                              .own_process_group = true});
  printed.write_end.reset();
  Inflow output{std::move(printed.read_end), 0};
  const ReadEnd end =
      read_until({&output}, {.is_done = means_.cancelled,
                             .writer_has_ended = [&] { return process.has_ended(); },
                             .deadline = deadline_after(step.limit_seconds)});
  if (end == ReadEnd::kDeadline)
    throw InputError(fmt::format("{} took more than {:.0f} s", step.name, step.limit_seconds));
}

std::optional<Performance> Performer::perform(StressOrders orders, double limit_seconds) {
  using Clock = ReadLimits::Clock;
  std::error_code ignored;
  fs::remove_all(stage().parent_path(), ignored);
  ++runs_;
  make_directory(stage());
  Performance performance{orders.manner};
  Workload::Start how = workload_.set_up(stage());
  for (const Workload::Step& step : how.steps) take_step(step);
  if (means_.cancelled()) return std::nullopt;
  Command command = command_for(std::move(how), orders.manner);

  std::optional<StressServer> server;
  if (orders.manner != Manner::kPlain || !orders.options.empty()) {
    orders.classes = means_.hooker.harness_classes();
    server.emplace(means_.layout, stage().parent_path(), orders,
                   [this, seed = orders.seed](const ClassToHook& original) {
                     return means_.hooker.hook(original, seed, ledger_);
                   });
    command.set_environment.push_back(server->variable());
  }

  const bool is_debugged = !means_.gdb_script.empty() && orders.manner == Manner::kStressed;
  const bool has_users_streams = is_debugged || (input_ && runs_ == 1);
  Fd input = is_debugged         ? Fd()
             : has_users_streams ? input_->for_first_run()
             : input_            ? input_->for_later_run()
                                 : Fd(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  if (input) command.descriptors.emplace_back(0, input.get());
  Pipe printed = make_pipe();
  if (!has_users_streams) {
    command.descriptors.insert(command.descriptors.end(),
                               {{1, printed.write_end.get()}, {2, printed.write_end.get()}});
    command.own_process_group = true;
  }

  const Clock::time_point start = Clock::now();
  ChildProcess process(command);
  printed.write_end.reset();
  input.reset();
  Inflow output{std::move(printed.read_end), kKeptWorkloadOutputBytes};
  const auto has_hung = [&] { return !is_debugged && server && server->has_hung_vm(); };
  const ReadEnd end = read_until(
      {&output}, {.is_done = [&] { return (!is_debugged && means_.cancelled()) || has_hung(); },
                  .writer_has_ended = [&] { return process.has_ended(); },
                  .deadline = deadline_after(is_debugged ? 0 : limit_seconds)});
  if (end != ReadEnd::kEnded && !has_users_streams && !means_.cancelled()) {
    // A VM then prints its threads' stacks.
    process.send_signal(SIGQUIT);
    read_until({&output}, {.deadline = Clock::now() + std::chrono::milliseconds(500)});
  }
  const ExitStatus status = process.kill();
  performance.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  if (input_) input_->end_first_run();
  if (means_.cancelled()) return std::nullopt;
  vm_directories_ = server ? server->finish(performance) : std::vector<fs::path>();

  performance.output = std::move(output.text);
  performance.crash = find_crash();
  workload_.take_status(status, performance);
  if (end == ReadEnd::kDeadline) {
    performance.end = Performance::End::kOverTime;
    performance.ending = fmt::format("took more than {:.0f} s", limit_seconds);
  } else if (end == ReadEnd::kDone) {
    performance.end = Performance::End::kHung;
    performance.ending = "hung: one of its VMs let no thread run, or a thread could not unlock";
  } else if (status.is_from_outside()) {
    performance.end = Performance::End::kKilled;
    performance.ending = status.describe() + " from outside, perhaps for want of memory";
  }
  return performance;
}

std::optional<Death> Performer::find_crash() const {
  for (const fs::path& directory : vm_directories_) {
    const auto read = [&](const char* name, size_t limit) {
      return is_present(directory / name) ? read_file(directory / name, limit) : "";
    };
    if (std::optional<CrashReport> report = means_.family.crash_report(read))
      return std::move(*report).as_death();
  }
  return std::nullopt;
}

}  // namespace deoptcheck
