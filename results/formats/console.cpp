#include "results/formats/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "results/model/failure_axes.h"
#include "results/model/notes.h"

namespace deoptcheck {
namespace {

bool is_capable_terminal(std::FILE* out) {
  const char* term = std::getenv("TERM");
  return ::isatty(::fileno(out)) == 1 && (term == nullptr || std::string_view(term) != "dumb");
}

}  // namespace

Console::Console(std::FILE* out, Options options)
    : out_(out),
      options_(std::move(options)),
      is_terminal_(is_capable_terminal(out)),
      has_colour_(is_terminal_ && std::getenv("NO_COLOR") == nullptr) {}

void Console::replay(const Report& report) {
  is_replay_ = true;
  report.results.for_each([&](const RunResult& result) { show(result); });
  finish(report);
}

void Console::expect(const RunName& run) {
  ++cases_[run.case_name].planned;
  ++planned_;
}

void Console::show_progress(const std::vector<RunInProgress>& runs) {
  constexpr double kNoticedSeconds = 2;
  const auto name_in = [](const RunInProgress& run) {
    return run.name->case_name + "  " + describe_run(*run.name);
  };
  if (!is_terminal_) {
    for (const RunInProgress& run : runs) print(long_runs_.notice(name_in(run), run.seconds));
  } else if (!runs.empty() && runs.front().seconds >= kNoticedSeconds) {
    update_status(
        fmt::format("running for {:.0f} s: {}", runs.front().seconds, name_in(runs.front())));
  }
  std::fflush(out_);
}

void Console::show(const RunResult& result) {
  ++done_;
  const bool is_new_red = is_red(result.verdict()) && !is_known_failure(result);
  red_ += is_new_red ? 1 : 0;

  const std::string run = result.case_name + "  " + describe_run(result);
  // A fault of the case itself comes back in each of its runs, and once is enough.
  const bool is_new_error =
      result.verdict() == Verdict::kError &&
      std::exchange(last_error_, result.case_name + remarks_on(result)) != last_error_;
  if (is_known_failure(result)) {
    print(fmt::format("known {} {}: {}\n", name_of(result.verdict()), run,
                      result.known_failure->reason));
  } else if (is_new_red || is_new_error) {
    print_heading(result.verdict(), run);
    print(indent_lines(explain(result, options_.program)));
  } else if (options_.verbose ||
             (options_.coverage && !(result.coverage.empty() && result.traps.empty() &&
                                     result.unproven_methods.empty()))) {
    const std::string remarks = remarks_on(result);
    print_heading(result.verdict(),
                  remarks.empty() ? run : fmt::format("{}: {}", run, trim(indent_lines(remarks))));
  }
  if (options_.coverage) print_coverage(result);
  if (is_replay_) return;

  CaseProgress& progress = cases_[result.case_name];
  progress.done.add(result);
  if (progress.done.runs() >= progress.planned) {
    if (!is_terminal_) print_case(result.case_name, progress.done);
    cases_.erase(result.case_name);
  }
  if (is_terminal_) update_status(result.case_name);
  std::fflush(out_);
}

void Console::finish(const Report& report) {
  constexpr size_t kMaxLines = 20;
  std::vector<std::string> lines;
  size_t failures = 0;
  for (const FailureAxes& failure : failure_axes(report)) {
    if (failure.depends_on.empty() || ++failures > kMaxLines) continue;
    lines.push_back(
        fmt::format("{}  {}  depends on", failure.case_name, abbreviate(failure.check, 60)));
    for (const Axis& axis : failure.depends_on) {
      lines.push_back(fmt::format("  {}: red with {}; green with {}", axis.name,
                                  fmt::join(axis.red, ", "), fmt::join(axis.green, ", ")));
    }
  }
  for (std::string& note : report_notes(report, kMaxLines)) lines.push_back(std::move(note));
  lines.push_back(fmt::format("{}: {}, in {:.1f} s{}", conclusion(report),
                              verdict_counts(report.summary), report.seconds,
                              partial_mark(report)));
  print(fmt::format("\n{}\n", fmt::join(lines, "\n")));
  std::fflush(out_);
}

void Console::print(std::string_view text) {
  if (std::exchange(status_shown_, false)) std::fputs("\r\x1b[K", out_);
  std::fputs(printable(text).c_str(), out_);
}

void Console::print_heading(Verdict verdict, std::string_view rest) {
  std::string word(name_of(verdict));
  const bool is_bad = is_red(verdict) || verdict == Verdict::kError;
  if (is_bad) std::ranges::transform(word, word.begin(), ::toupper);
  print("");
  std::fprintf(out_, is_bad && has_colour_ ? "\x1b[1;31m%s\x1b[0m" : "%s", word.c_str());
  print(fmt::format(" {}\n", rest));
}

void Console::print_case(const std::string& name, const Summary& summary) {
  print(fmt::format("[{}/{}] {}: {}\n", done_, planned_, name, verdict_counts(summary)));
}

void Console::print_coverage(const RunResult& result) {
  for (const MethodCoverage& method : result.coverage) {
    SiteCounts sites;
    sites.add(method);
    print(fmt::format("  {}: {}\n", method.method, describe(sites)));
  }
  for (const std::string& line : describe_traps(result)) print(fmt::format("  {}\n", line));
  for (const std::string& method : result.unproven_methods)
    print(fmt::format("  {}: compiled, and not proven\n", method));
}

void Console::update_status(const std::string& news) {
  const auto now = std::chrono::steady_clock::now();
  if (status_shown_ && now - status_time_ < std::chrono::milliseconds(50)) return;
  status_time_ = now;
  winsize window{};
  const bool has_width = ::ioctl(::fileno(out_), TIOCGWINSZ, &window) == 0 && window.ws_col > 10;
  std::string status = printable(fmt::format("[{}/{}] {} red  {}", done_, planned_, red_, news));
  std::ranges::replace(status, '\n', ' ');
  print(abbreviate(status, (has_width ? window.ws_col : 80) - 6));
  status_shown_ = true;
}

}  // namespace deoptcheck
