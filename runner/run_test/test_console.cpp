#include "runner/run_test/test_console.h"

#include <fmt/format.h>

#include "support/text.h"

namespace deoptcheck::run_test {
namespace {

// In one write, since other tests print too.
void print_whole(const std::string& text) { std::fputs(printable(text).c_str(), stderr); }

std::string info_of(const fs::path& test) {
  const std::string info = read_file(test / "info.txt", kMiB);
  std::string text = "#################### info\n";
  for (const std::string_view line : split(trim(without_byte_order_mark(info)), '\n')) {
    text += fmt::format("# {}\n", line.substr(0, line.find('\r')));
  }
  return text;
}

}  // namespace

bool has_succeeded(const RunResult& result) {
  return result.verdict() == Verdict::kPass || result.reason() == Reason::kBuiltOnly ||
         result.reason() == Reason::kRuledOut;
}

void TestConsole::say(const fs::path& test, std::string_view news) const {
  if (!quiet_) print_whole(fmt::format("{}: {}\n", test.string(), news));
}

void TestConsole::tell_end(const RunResult& result, const TestLaunch& launch) const {
  if (has_succeeded(result)) {
    say(result.case_path, news_of_success(result));
  } else if (result.verdict() == Verdict::kSkipped) {
    print_whole(fmt::format("{}: skipped: {}\n", result.case_path, result.message));
  } else {
    print_whole(account_of_failure(result, launch));
  }
  for (const std::string& work : result.artifacts) {
    print_whole(fmt::format("{} files left in {} on host\n",
                            fs::path(result.case_path).filename().string(), work));
  }
}

std::string TestConsole::news_of_success(const RunResult& result) const {
  if (result.reason() == Reason::kBuiltOnly) return result.message;
  if (settings_.run.dev) return "run exit status: 0";
  if (settings_.will_update) return "updated";
  const std::string name = fs::path(result.case_path).filename();
  const bool has_checks = !settings_.run.jvm && name.find("-checker-") != std::string::npos;
  return has_checks ? "succeeded! (its CHECK comments were not matched)" : "succeeded!";
}

std::string TestConsole::account_of_failure(const RunResult& result,
                                            const TestLaunch& launch) const {
  const std::string& test = result.case_path;
  if (!launch.work || result.verdict() == Verdict::kError) {
    return fmt::format("{0}: {1}\n{0}: FAILED!\n", test,
                       launch.facts.build_error.value_or(result.message));
  }
  if (settings_.purpose == LaunchFacts::Purpose::kRun) {
    return fmt::format("{}{}{}\n{}: FAILED!\n", launch.output.out, launch.output.err,
                       result.message, test);
  }
  std::string text = fmt::format("{}\n{}: FAILED!\n\n", trim(result.message), test);
  try {
    text += info_of(test);
  } catch (const std::runtime_error& error) {
    text += fmt::format("{}\n", error.what());
  }
  try {
    if (launch.expected) text += launch.expected->differences();
  } catch (const std::runtime_error& error) {
    text += fmt::format("{}\n", error.what());
  }
  return text + '\n';
}

void TestConsole::show(const RunResult& result) {
  ++(has_succeeded(result)                   ? succeeded_
     : result.verdict() == Verdict::kSkipped ? skipped_
                                             : failed_);
  if (!result.known_failure) return;
  print_whole(fmt::format(
      "{}: {}: {}\n", result.case_path,
      is_known_failure(result) ? "a known failure" : "it passed, but is listed as a known failure",
      result.known_failure->reason));
}

void TestConsole::finish(const Report& report) {
  for (const std::string& run : report.interrupted) print_whole("interrupted: " + run + '\n');
  const std::string part = part_of_gate(report);
  if (!report.complete || ((report.summary.runs() > 1 || !part.empty()) && !quiet_)) {
    const int64_t known = report.summary.known_failures();
    print_whole(fmt::format(
        "{}{} {}, {} failed{}, {} skipped{}\n", part.empty() ? "" : part + ": ", succeeded_,
        settings_.purpose == LaunchFacts::Purpose::kBuild ? "built" : "succeeded", failed_,
        known > 0 ? fmt::format(" ({} known)", known) : "", skipped_,
        report.complete ? "" : "; interrupted before the rest"));
  }
  if (report.complete && succeeded_ + failed_ == 0) print_whole("deoptcheck: no test was run\n");
}

}  // namespace deoptcheck::run_test
