#include "results/compare/comparison_text.h"

#include <fmt/format.h>

#include <map>

#include "results/formats/markdown_report.h"

namespace deoptcheck {
namespace {

constexpr size_t kExplainedChanges = 10;

std::string_view heading_of(ChangeKind kind) {
  switch (kind) {
    case ChangeKind::kNewFailure:
      return "new failures";
    case ChangeKind::kWorseFailure:
      return "worse failures";
    case ChangeKind::kLostProof:
      return "lost proofs";
    case ChangeKind::kLostCoverage:
      return "lost coverage";
    case ChangeKind::kNewError:
      return "new errors";
    case ChangeKind::kNewKnownFailure:
      return "new but known failures";
    case ChangeKind::kChangedAnswer:
      return "changed answers";
    case ChangeKind::kLessCompared:
      return "less compared";
    case ChangeKind::kFewerTraps:
      return "fewer traps taken";
    case ChangeKind::kMissedByTiming:
      return "missed by timing";
    case ChangeKind::kStillFailing:
      return "still failing";
    case ChangeKind::kFixed:
      return "fixed";
  }
  return "";
}

struct ChangeSection {
  size_t count = 0;
  std::string lines;
};

std::map<ChangeKind, ChangeSection> sections_of(const Comparison& comparison) {
  std::map<ChangeKind, ChangeSection> sections;
  for (const Change& change : comparison.changes) {
    ChangeSection& section = sections[change.kind];
    section.lines += fmt::format("{}: {}\n", describe(change.key), change.what);
    if (++section.count > kExplainedChanges || change.explanation.empty()) continue;
    section.lines += indent_lines(change.explanation);
  }
  return sections;
}

std::string last_word(const Comparison& comparison,
                      const std::map<ChangeKind, ChangeSection>& sections) {
  constexpr auto kWords = std::to_array({"NO REGRESSION", "REGRESSION", "INCONCLUSIVE"});
  std::string line =
      fmt::format("{}: {} runs compared", kWords.at(exit_status(comparison)), comparison.compared);
  for (const auto& [kind, section] : sections)
    line += fmt::format("; {}: {}", heading_of(kind), section.count);
  return line + comparison.partial_mark;
}

}  // namespace

std::string comparison_text(const Comparison& comparison) {
  const std::map<ChangeKind, ChangeSection> sections = sections_of(comparison);
  std::string text;
  for (const auto& [kind, section] : sections) {
    text += fmt::format("== {} ({})\n{}\n", heading_of(kind), section.count, section.lines);
  }
  for (const std::string& note : comparison.notes) text += fmt::format("note: {}\n", note);
  return printable(text + last_word(comparison, sections) + "\n");
}

std::string comparison_markdown(const Comparison& comparison) {
  constexpr size_t kSectionBytes = kMaxMarkdownBytes / 15;
  const std::map<ChangeKind, ChangeSection> sections = sections_of(comparison);
  const auto block = [](const std::string& lines) {
    return markdown_block(abbreviate(printable(lines), kSectionBytes));
  };
  std::string text = fmt::format("## deoptcheck compare\n\n{}\n", last_word(comparison, sections));
  if (!comparison.notes.empty())
    text += "\n" + block(fmt::format("{}", fmt::join(comparison.notes, "\n")));
  for (const auto& [kind, section] : sections) {
    text +=
        fmt::format("\n### {} ({})\n\n{}", heading_of(kind), section.count, block(section.lines));
  }
  return text;
}

}  // namespace deoptcheck
