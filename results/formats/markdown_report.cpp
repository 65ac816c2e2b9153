#include "results/formats/markdown_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/model/notes.h"

namespace deoptcheck {
namespace {

constexpr size_t kMarkdownFailures = 20;
constexpr size_t kMarkdownVms = 30;

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char letter : printable(abbreviate(text, 80))) {
    if (std::string_view("\\`*_[]<>|&~@#$").find(letter) != std::string_view::npos) cell += '\\';
    cell += letter == '\n' ? ' ' : letter;
  }
  return cell;
}

std::string table_of(const std::map<std::string, Summary>& by_vm) {
  std::string table = fmt::format("| VM | {} | deoptimizations | sites proven |\n|---|",
                                  fmt::join(kNames<Verdict>, " | "));
  for (size_t i = 0; i < kNames<Verdict>.size() + 2; ++i) table += "--:|";
  size_t rows = 0;
  for (const auto& [vm, summary] : by_vm) {
    if (++rows > kMarkdownVms) return table + "\n| and more |\n";
    table += "\n| " + table_cell(vm);
    for (size_t i = 0; i < kNames<Verdict>.size(); ++i) {
      table += fmt::format(" | {}", summary.count(static_cast<Verdict>(i)));
    }
    table += fmt::format(" | {} | {} of {} |", summary.proven_deopts(), summary.sites().proven,
                         summary.sites().reached);
  }
  return table + "\n";
}

}  // namespace

std::string markdown_block(std::string_view text) {
  size_t longest = 2;
  size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}text\n{1}\n{0}\n", std::string(longest + 1, '`'), printable(trim(text)));
}

void write_markdown_report(const Report& report, const fs::path& path) {
  std::map<std::string, Summary> by_vm;
  std::vector<std::string> failures;
  size_t failure_count = 0;
  report.results.for_each([&](const RunResult& result) {
    by_vm[result.option_set.empty() ? result.vm : result.vm + " +" + result.option_set].add(result);
    if (!fails_gate(result, report)) return;
    if (++failure_count > kMarkdownFailures) return;
    RunResult shortened = result;
    shortened.message = abbreviate(result.message, 1000);
    failures.push_back(
        markdown_block(fmt::format("{}: {}  {}\n{}", name_of(result.verdict()), result.case_name,
                                   describe_run(result), explain(shortened))));
  });

  std::string text =
      fmt::format("## deoptcheck: {}{}\n\n{}, in {:.1f} s, with seed {}.\n\n{}", conclusion(report),
                  partial_mark(report), verdict_counts(report.summary), report.seconds, report.seed,
                  table_of(by_vm));
  if (const std::vector<std::string> notes = notes_for_file(report, kMarkdownFailures);
      !notes.empty()) {
    // Each is cut short, so that long ones do not push the later ones out.
    std::string lines;
    for (const std::string& note : notes) lines += abbreviate(printable(note), 240) + '\n';
    text += "\n" + markdown_block(lines);
  }
  if (failure_count > 0) text += "\n### Failures\n";
  for (const std::string& failure : failures) {
    if (text.size() + failure.size() + 100 > kMaxMarkdownBytes) break;
    text += "\n" + failure;
    --failure_count;
  }
  if (failure_count > 0) text += fmt::format("\n{} more are in the full report.\n", failure_count);
  write_file(path, text);
}

}  // namespace deoptcheck
