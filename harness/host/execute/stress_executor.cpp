#include "harness/host/execute/stress_executor.h"

#include <fmt/format.h>

#include <fstream>

#include "harness/host/execute/cure.h"
#include "harness/host/execute/requests.h"
#include "harness/host/jtreg/test_workload.h"
#include "harness/host/stress/command_workload.h"
#include "harness/host/stress/narrowing.h"
#include "harness/host/stress/performer.h"
#include "harness/judge/judge.h"
#include "harness/judge/ruling.h"
#include "harness/model/worker_files.h"

namespace deoptcheck {
namespace {

constexpr int kMostNarrowingRuns = 40;
// Each that hangs costs a whole limit.
constexpr int kMostNarrowingRunsOfAHang = 10;
// Past this, and so many times the time without stress, a run hangs.
constexpr double kLeastLimitSeconds = 60;
constexpr double kLimitInPlainRuns = 30;

const char* purpose_of(Manner manner) {
  switch (manner) {
    case Manner::kPlain:
      return "without stress, to see whether it fails anyway";
    case Manner::kSham:
      return "with hooks that never fire";
    case Manner::kTraced:
      return "wholly interpreted, since it has a WhiteBox";
    case Manner::kStressed:
      break;
  }
  return "under stress, to see whether it fails again";
}

bool mentions(const fs::path& log, const std::string& word) {
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line);) {
    if (line.find(word) != std::string::npos) return true;
  }
  return false;
}

// One run, from its first performance to its diagnosis.
class StressInquiry {
 public:
  StressInquiry(Session& session, const Run& run, Workload& workload)
      : session_(session),
        settings_(session.settings()),
        run_(run),
        workload_(workload),
        is_test_(workload.traits().is_test),
        library_(fs::canonical(run.vm->install.library)),
        orders_(orders_for(run, settings_)),
        performer_({session.layout(), session.hooker(), run.vm->install.family(),
                    settings_.cancelled, session.gdb_script_for(*run.vm)},
                   workload) {
    // A test has them on its command line, and passes them on to its children itself.
    if (!is_test_) orders_.options = run.vm->options;
  }

  RunResult hold() {
    RunResult result = ask_judge();
    result.reproduce = command_under(orders_, "");
    const Performance* stressed = judged_performance(performances_);
    const StressedVm* vm = stressed != nullptr ? judged_vm(*stressed, library_) : nullptr;
    if (vm != nullptr && vm->library != library_) result.vm = vm->id;
    if (!is_failure(result.verdict())) return result;
    try {
      diagnose(*stressed, result);
    } catch (const std::runtime_error& error) {
      result.message += fmt::format("\nthe diagnosis could not be finished: {}", error.what());
    } catch (const Cancelled&) {
      result.message += "\nthe diagnosis was interrupted";
    }
    return result;
  }

 private:
  RunResult ask_judge() {
    const bool is_debugged = !settings_.gdb_stop.empty();
    const StressCharge charge{run_.name(),
                              is_test_ && !is_debugged,
                              settings_.has_controls && !is_debugged,
                              settings_.timeout_seconds,
                              settings_.least_percent_proven,
                              settings_.names_vms ? library_ : ""};
    while (true) {
      auto step = judge(charge, performances_);
      if (auto* result = std::get_if<RunResult>(&step)) return std::move(*result);
      StressOrders orders = orders_;
      orders.manner = std::get<Manner>(step);
      if (!performances_.empty()) announce(purpose_of(orders.manner));
      Performance performance = perform(orders);
      if (performances_.empty() && orders.manner == Manner::kPlain &&
          performance.end == Performance::End::kBadly && workload_.set_up_more()) {
        continue;
      }
      performances_.push_back(std::move(performance));
    }
  }

  void announce(const std::string& purpose) const {
    if (!is_test_) settings_.announce_rerun(purpose);
  }

  Performance perform(const StressOrders& orders) {
    double limit = settings_.timeout_seconds;
    const auto plain = std::ranges::find(performances_, Manner::kPlain, &Performance::manner);
    if (limit == 0) {
      limit = plain != performances_.end() ? kLeastLimitSeconds + kLimitInPlainRuns * plain->seconds
                                           : workload_.traits().plain_limit_seconds;
    }
    std::optional<Performance> performance = performer_.perform(orders, limit);
    if (!performance) throw Cancelled();
    for (StressedVm& vm : performance->vms) vm.library = fs::weakly_canonical(vm.library);
    return *std::move(performance);
  }

  std::optional<Performance> failure_under(const StressOrders& orders) {
    Performance performance = perform(orders);
    return performance.went_well() ? std::nullopt : std::optional(std::move(performance));
  }

  std::string command_under(const StressOrders& orders, const std::string& more_flags) const {
    Run run = run_;
    run.combination.trigger = orders.trigger;
    Settings settings = settings_;
    settings.places = orders.places;
    const auto [before, after] = workload_.words_to_repeat();
    return fmt::format("deoptcheck {}{}{}{}", before, flags_to_repeat(run, settings), more_flags,
                       after);
  }

  void diagnose(const Performance& stressed, RunResult& result) {
    Artifacts& artifacts = session_.artifacts();
    if (stressed.crash) artifacts.keep_death(result, *stressed.crash);
    artifacts.keep(result, "output.txt", stressed.output);
    Narrowed narrowed{orders_, stressed};
    const bool reruns = settings_.diagnoses && settings_.has_controls;
    const bool is_hang = result.verdict() == Verdict::kTimeout;
    if (reruns) {
      const int most = is_hang ? kMostNarrowingRunsOfAHang : kMostNarrowingRuns;
      announce(fmt::format(
          "under less stress, to find the cause: up to {} times, and then under other VM options",
          most));
      narrowed = narrow(std::move(narrowed), most,
                        [this](const StressOrders& orders) { return failure_under(orders); });
      describe_cause(narrowed, result);
      result.reproduce = command_under(narrowed.orders, "");
    }
    if (const StressedVm* vm = judged_vm(stressed, library_)) {
      result.vm_build = vm->description;
      result.vm_options = vm->options;
      artifacts.keep_circumstances(
          result, vm->library,
          command_under(narrowed.orders, fmt::format(" --gdb {}", kFirstTrigger)));
    }
    if (!reruns || is_hang || narrowed.orders.places.empty()) return;
    keep_logs(narrowed.orders, result);
    const bool is_about_locks =
        narrowed.failure.crash || (result.wrong_after && result.wrong_after->removed.locks > 0);
    search_cure({run_.vm->install.family(), narrowed.failure.tally.intrinsics(), is_about_locks,
                 [&](const std::vector<std::string>& options) {
                   return verdict_with(narrowed.orders, options);
                 }},
                result);
  }

  // The failure may stay away by chance, so a cure must hold twice.
  Verdict verdict_with(StressOrders orders, const std::vector<std::string>& options) {
    orders.options.insert(orders.options.end(), options.begin(), options.end());
    return failure_under(orders) || failure_under(orders) ? Verdict::kFail : Verdict::kPass;
  }

  static void describe_cause(const Narrowed& narrowed, RunResult& result) {
    const std::vector<Scope>& places = narrowed.orders.places;
    result.wrong_after = guilty_deopt(narrowed);
    if (result.wrong_after) {
      result.place = "after deoptimizing " + describe(*result.wrong_after);
    } else if (places.size() == 1) {
      result.place = "with stress only in " + places.front().method;
      if (places.front().bci >= 0) result.place += fmt::format(" at bci {}", places.front().bci);
    } else if (!places.empty()) {
      result.place = fmt::format("with stress in only {} places, the first of them in {}",
                                 places.size(), places.front().method);
    } else if (narrowed.orders.trigger == Trigger::kAsync) {
      result.place = "with only the toggles of another thread, which stop frames at safepoints";
      result.diagnosis.at_safepoint = true;
    } else {
      result.message += "\nit did not fail again under less stress";
    }
  }

  void keep_logs(StressOrders orders, RunResult& result) {
    const VmFamily& family = run_.vm->install.family();
    orders.keeps_logs = true;
    // The VM writes those files into its working directory, which for a command is the user's.
    const bool replays = is_test_ && result.wrong_after;
    if (replays) {
      std::ranges::move(family.replaying(result.wrong_after->compiled_method()),
                        std::back_inserter(orders.options));
    }
    const Narrowed again{orders, perform(orders)};
    const std::string& method = orders.places.front().method;
    const std::string holder = method.substr(0, method.rfind('.', method.find('(')));
    const std::string simple_name = holder.substr(holder.rfind('.') + 1);
    for (const fs::path& directory : performer_.vm_directories()) {
      const fs::path log = directory / kVmLogName;
      if (!mentions(log, simple_name + ' ')) continue;
      session_.artifacts().keep_copy(result, "compilation.log", log);
      break;
    }
    if (!replays) return;
    session_.artifacts().keep_copy(
        result, "replay.log",
        family.find_replay(performer_.stage(), guilty_deopt(again).value_or(Deopt()).compile_id));
  }

  Session& session_;
  const Settings& settings_;
  const Run& run_;
  Workload& workload_;
  bool is_test_;
  std::string library_;
  StressOrders orders_;
  Performer performer_;
  std::vector<Performance> performances_;
};

}  // namespace

RunResult StressExecutor::execute(const Run& run) {
  const Settings& settings = session_.settings();
  const std::unique_ptr<Workload> workload =
      run.action != nullptr
          ? jtreg::test_workload(suites_, *run.vm, *run.test, *run.action)
          : command_workload(run.command, settings.names_vms ? &run.vm->install : nullptr);
  Reason trouble = Reason::kBadCase;
  try {
    if (const std::optional<Refusal> refusal = workload->prepare())
      return judge(run.name(), *refusal);
    trouble = Reason::kSetUp;
    return StressInquiry(session_, run, *workload).hold();
  } catch (const std::runtime_error& error) {
    if (settings.cancelled()) throw Cancelled();
    return judge(run.name(), {trouble, error.what()});
  }
}

}  // namespace deoptcheck
