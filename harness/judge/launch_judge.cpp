#include "harness/judge/launch_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "harness/judge/ruling.h"
#include "support/text.h"

namespace deoptcheck {
namespace {

// Why a launch did not pass.
struct LaunchFinding {
  Reason reason;
  std::string message;
  std::string expected = {};
  std::string actual = {};
};

// Shells, wrappers and adb pass a signal on as a status above 128.
bool is_crash_status(ExitStatus status) {
  constexpr std::array kFaults = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSYS};
  return std::ranges::count(kFaults, status.signal != 0 ? status.signal : status.code - 128) > 0;
}

bool is_killed_status(ExitStatus status) {
  constexpr std::array kFromOutside = {SIGKILL, SIGTERM, SIGINT, SIGHUP};
  return std::ranges::count(kFromOutside, status.signal) > 0;
}

std::string describe_launch_end(ExitStatus status) {
  return status.signal != 0 ? "run " + status.describe()
                            : fmt::format("run exit status: {}", status.code);
}

std::string describe_wrong_end(const CommandEnd& end) {
  constexpr size_t kShownBytes = 2000;
  std::string text = describe_launch_end(end.status);
  if (end.expected_code != 0) text += fmt::format(", and not {}", end.expected_code);
  if (!end.command.empty()) text += ", of " + abbreviate(trim(end.command), kShownBytes);
  return text;
}

// If the run was not finished, what it did print must still be the start of what is expected.
std::optional<LaunchFinding> find_wrong_output(const ComparedOutput& output, bool is_whole) {
  if (is_expected_text(output.expected, output.actual)) return {};
  const std::string expected = without_cr_before_lf(without_byte_order_mark(output.expected));
  const std::string actual = without_cr_before_lf(output.actual);
  const size_t same = std::ranges::mismatch(expected, actual).in1 - expected.begin();
  if (!is_whole && same == actual.size()) return {};

  constexpr size_t kContextBytes = 200;
  constexpr size_t kShownBytes = 2000;
  const std::string_view agreed(expected.data(), same);
  const size_t from = std::max(agreed.rfind('\n') + 1, same - std::min(same, kContextBytes));
  const auto shown = [&](std::string_view text) {
    return json_string((from > 0 ? "..." : "") + abbreviate(text.substr(from), kShownBytes));
  };
  return LaunchFinding{Reason::kWrongOutcome,
                       fmt::format("the output differs from {} at line {}", output.file_name,
                                   std::ranges::count(agreed, '\n') + 1),
                       shown(expected), shown(actual)};
}

std::optional<LaunchFinding> find_wrong_output(const LaunchFacts& facts, bool is_whole) {
  if (facts.check) {
    if (!is_whole || facts.check->ok()) return {};
    if (facts.check->cut != CommandEnd::Cut::kNone || is_killed_status(facts.check->status)) {
      return LaunchFinding{Reason::kSetUp, "its check script did not finish"};
    }
    return LaunchFinding{Reason::kWrongOutcome,
                         "its check script " + facts.check->status.describe()};
  }
  for (const ComparedOutput& output : facts.outputs) {
    if (auto wrong = find_wrong_output(output, is_whole)) return wrong;
  }
  return {};
}

// Red findings come before all others, so that nothing that happened later hides them.
std::optional<LaunchFinding> find_in_run(const LaunchFacts& facts) {
  const std::vector<ExitStatus> vm_ends = facts.script.value_or(ScriptFacts{}).vm_ends;
  std::vector<ExitStatus> ends = vm_ends;
  if (facts.end.cut == CommandEnd::Cut::kNone && !facts.end.ok()) ends.push_back(facts.end.status);
  if (const auto crash = std::ranges::find_if(ends, is_crash_status); crash != ends.end()) {
    return LaunchFinding{Reason::kCrashed, describe_launch_end(*crash)};
  }
  if (facts.end.cut == CommandEnd::Cut::kTimeout) {
    return LaunchFinding{Reason::kHung, "run timed out"};
  }
  if (facts.end.cut == CommandEnd::Cut::kTooMuchOutput) {
    return LaunchFinding{Reason::kWrongOutcome,
                         fmt::format("run printed more than {} MiB", kMaxLaunchOutputBytes >> 20)};
  }

  const auto killed = std::ranges::find_if(ends, is_killed_status);
  const bool is_whole = !facts.refusal && killed == ends.end();
  // A script may expect its VM to fail, but only one that ran to its end can have said so.
  const bool script_decides = is_whole && facts.script && facts.script->looks_at_statuses;
  for (const ExitStatus status : script_decides ? std::vector<ExitStatus>() : vm_ends) {
    if (status.ok() || is_killed_status(status)) continue;
    return LaunchFinding{Reason::kWrongOutcome, describe_launch_end(status)};
  }
  if (is_whole && !facts.end.ok())
    return LaunchFinding{Reason::kWrongOutcome, describe_wrong_end(facts.end)};
  // What a script prints after its VM was killed is no fault of the VM.
  const bool lost_a_vm = std::ranges::any_of(vm_ends, is_killed_status);
  if (auto wrong = find_wrong_output(facts, is_whole); wrong && !lost_a_vm) return wrong;

  // Giving up is itself done by killing the script.
  if (lost_a_vm || (killed != ends.end() && !facts.refusal)) {
    return LaunchFinding{Reason::kKilled, describe_launch_end(*killed) + ", from outside"};
  }
  if (facts.refusal) return LaunchFinding{facts.refusal->reason, facts.refusal->message};
  if (facts.script && vm_ends.empty()) {
    return LaunchFinding{Reason::kUnsupported, "its run script started no VM"};
  }
  return {};
}

std::optional<LaunchFinding> find_in_launch(const LaunchFacts& facts) {
  if (facts.build_error) {
    return LaunchFinding{Reason::kBuildFailed, "the build failed\n" + *facts.build_error};
  }
  if (auto finding = find_in_run(facts)) return finding;
  switch (facts.purpose) {
    case LaunchFacts::Purpose::kBuild:
      return LaunchFinding{Reason::kBuiltOnly, "built, and not run"};
    case LaunchFacts::Purpose::kRun:
      return LaunchFinding{Reason::kRuledOut, "run, and not compared"};
    case LaunchFacts::Purpose::kCompare:
      break;
  }
  if (facts.outputs.empty() && !facts.check) {
    return LaunchFinding{Reason::kNotRun, "nothing was compared"};
  }
  return {};
}

}  // namespace

RunResult judge_launch(RunName name, const LaunchFacts& facts) {
  const std::optional<LaunchFinding> finding = find_in_launch(facts);
  if (!finding) return {std::move(name), Verdict::kPass};
  RunResult result(std::move(name), verdict_for(finding->reason), finding->reason);
  result.message = finding->message;
  result.expected = finding->expected;
  result.actual = finding->actual;
  return result;
}

bool ran_soundly(const LaunchFacts& facts) { return !facts.build_error && !find_in_run(facts); }

bool is_expected_text(std::string_view expected, std::string_view actual) {
  const std::string seen = without_cr_before_lf(actual);
  return without_cr_before_lf(expected) == seen ||
         without_cr_before_lf(without_byte_order_mark(expected)) == seen;
}

}  // namespace deoptcheck
