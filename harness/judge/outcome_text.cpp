#include "harness/judge/outcome_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/value.h"

namespace deoptcheck {
namespace {

constexpr size_t kShownOutputBytes = 2000;
constexpr size_t kShownValueBytes = 64 * 1024;

size_t common_prefix(std::string_view first, std::string_view second) {
  return std::ranges::mismatch(first, second).in1 - first.begin();
}

std::string without_trailing_blanks(std::string_view text) {
  std::string kept;
  std::string lines(text);
  for (size_t i = 0; i < lines.size(); ++i) {
    if (lines[i] == '\r' && lines[i + 1] != '\n') lines[i] = '\n';
  }
  for (const std::string_view line : split(lines, '\n')) {
    kept += line.substr(0, line.find_last_not_of(" \t\r") + 1);
    kept += '\n';
  }
  return kept.substr(0, kept.find_last_not_of('\n') + 1);
}

}  // namespace

std::string outcome_json(const Outcome& outcome, bool is_program) {
  const std::string throws = R"("throws":)" + json_string(outcome.exception);
  if (!is_program) {
    if (!outcome.exception.empty()) return '{' + throws + '}';
    const bool fits = outcome.value.size() <= kShownValueBytes;
    return fits ? outcome.value : json_string(abbreviate(outcome.value, kShownValueBytes));
  }
  std::string output = json_string(abbreviate(outcome.value, kShownOutputBytes));
  if (!outcome.exception.empty()) return fmt::format(R"({{{},"stdout":{}}})", throws, output);
  if (outcome.exit_status == 0) return output;
  return fmt::format(R"({{"exitStatus":{},"stdout":{}}})", outcome.exit_status, output);
}

std::pair<std::string, std::string> contrast(Outcome expected, Outcome actual, bool is_program) {
  constexpr size_t kContextBytes = 200;
  const size_t same = common_prefix(expected.value, actual.value);
  if (is_program && same > kContextBytes) {
    const size_t line = expected.value.rfind('\n', same - 1) + 1;
    const size_t cut = std::max(line, same - kContextBytes);
    expected.value.replace(0, cut, "...");
    actual.value.replace(0, cut, "...");
  }
  return {outcome_json(expected, is_program), outcome_json(actual, is_program)};
}

std::string describe_difference(const Outcome& expected, const SeenOutcome& seen, bool is_program) {
  const Outcome& actual = seen.outcome;
  if (actual.exception != expected.exception) {
    return actual.exception.empty() ? "no exception" : "unexpected " + seen.exception_text;
  }
  if (!is_program) return "wrong result";
  if (actual.value == expected.value) return fmt::format("exit status {}", actual.exit_status);
  const std::string_view same(actual.value.data(), common_prefix(expected.value, actual.value));
  return fmt::format("wrong output at line {}", std::ranges::count(same, '\n') + 1);
}

bool same_but_for_blanks(std::string_view first, std::string_view second) {
  return without_trailing_blanks(first) == without_trailing_blanks(second);
}

}  // namespace deoptcheck
