#include "runner/gate/gate.h"

#include <fmt/format.h>

#include <mutex>

#include "harness/host/execute/worker.h"
#include "runner/gate/interrupt.h"
#include "runner/gate/sharding.h"

namespace deoptcheck::runner {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::ceil<std::chrono::milliseconds>(Clock::now() - start).count() / 1000.0;
}

}  // namespace

Gate::Gate(GateOptions options, std::vector<fs::path> inputs, GateListener& listener)
    : options_(std::move(options)), listener_(listener) {
  inputs.push_back(options_.known_failures);
  options_.reports.claim(inputs);
  catch_interrupts();
  report_.allow_unproven = options_.allow_unproven;
  report_.complete = false;
  if (const fs::path& file = options_.known_failures; !file.empty()) {
    known_ = KnownFailures(read_file_or_pipe(file, JsonNode::kMaxBytes), file);
    report_.known_failures = known_.digest();
  }
}

void Gate::run(const std::vector<RunName>& plan, const std::function<RunResult(size_t)>& execute) {
  for (const std::string& warning : known_.letter_case_warnings(plan)) {
    fmt::print(stderr, "deoptcheck: warning: {}\n", printable(warning));
  }
  report_.plan = plan_hash(plan);
  report_.planned_runs = std::ssize(plan);
  const std::vector<size_t> places = places_of(report_.shard, plan.size());
  for (const size_t place : places) listener_.expect(plan[place]);

  std::mutex mutex;
  std::map<size_t, Clock::time_point> started;  // by place, until the run has a result
  const auto make_run = [&](size_t position) {
    const size_t place = places[position];
    std::unique_lock lock(mutex);
    started[place] = Clock::now();
    lock.unlock();
    try {
      RunResult result = execute(place);
      lock.lock();
      result.known_failure = known_.find(result, report_.vms);
      started.erase(place);
      report_.add(position, result);
      listener_.show(result);
      if (options_.fail_fast && exit_status(report_) == 1) request_stop();
    } catch (const Cancelled&) {
      // The run has no result, so the report is incomplete.
    }
  };
  const auto show_progress = [&] {
    const std::lock_guard lock(mutex);
    std::vector<RunInProgress> runs;
    runs.reserve(started.size());
    for (const auto& [place, start] : started) runs.push_back({&plan[place], seconds_since(start)});
    listener_.show_progress(runs);
  };
  try {
    run_jobs(places.size(), options_.jobs, make_run, show_progress);
    report_.complete = report_.summary.runs() == std::ssize(places);
  } catch (const std::exception& error) {
    // The gate is incomplete, and the failures that it has found so far still count.
    fmt::print(stderr, "deoptcheck: {}\n", printable(error.what()));
  }
  for (const auto& [place, start] : started) {
    report_.interrupted.push_back(plan[place].case_name + "  " + describe_run(plan[place]));
  }
}

int Gate::finish() {
  report_.seconds = seconds_since(start_);
  listener_.finish(report_);
  return options_.reports.write(report_);
}

}  // namespace deoptcheck::runner
