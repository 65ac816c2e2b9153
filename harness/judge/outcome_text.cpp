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

Channel first_difference(const Outcome& expected, const Outcome& actual) {
  return static_cast<Channel>(std::ranges::mismatch(expected.texts, actual.texts).in1 -
                              expected.texts.begin());
}

// Long texts start at the line where they differ, or shortly before that place in it.
void cut_to_difference(std::string& expected, std::string& actual, size_t same) {
  constexpr size_t kContextBytes = 200;
  if (same <= kContextBytes || same > std::min(expected.size(), actual.size())) return;
  const size_t cut = std::max(expected.rfind('\n', same - 1) + 1, same - kContextBytes);
  expected.replace(0, cut, "...");
  actual.replace(0, cut, "...");
}

size_t start_of_line(std::string_view text, size_t number) {
  size_t start = 0;
  for (; number > 0 && start < text.size(); --number)
    start = std::min(text.find('\n', start), text.size() - 1) + 1;
  return start;
}

// Keeps the first named value that differs in each, and gives its name.
std::string keep_differing_value(std::string& expected, std::string& actual) {
  const auto these = values_in(expected);
  const auto those = values_in(actual);
  const auto [wanted, got] = std::ranges::mismatch(these, those);
  const bool is_expected =
      got == those.end() || (wanted != these.end() && wanted->first < got->first);
  std::string name(is_expected ? wanted->first : got->first);
  const auto value_in = [&](const auto& values) {
    return std::string(values.contains(name) ? values.at(name) : "unchanged");
  };
  std::tie(expected, actual) = std::pair(value_in(these), value_in(those));
  return name;
}

// Names the difference, and cuts the channel's two texts down to it.
void name_difference(Channel channel, const SeenOutcome& seen, std::string& expected,
                     std::string& actual, Contrast& contrast) {
  const ChannelSpec spec = spec_of(channel);
  contrast.symptom =
      fmt::format("wrong {}", channel == Channel::kStdout ? "output" : spec.description);
  contrast.message = contrast.symptom;
  if (channel == Channel::kException) {
    contrast.symptom = actual.empty() ? "no exception" : "unexpected " + actual;
    contrast.message = actual.empty() ? contrast.symptom : "unexpected " + seen.exception_text;
  } else if (channel == Channel::kExitStatus) {
    contrast.symptom = "exit status";
    contrast.message = actual.empty() ? "no call of System.exit" : "exit status " + actual;
  } else if (spec.parts == Parts::kNamed) {
    contrast.message += ' ' + keep_differing_value(expected, actual);
  } else if (spec.parts == Parts::kLines) {
    const auto line = std::ranges::count(
        std::string_view(actual).substr(0, common_prefix(expected, actual)), '\n');
    contrast.message += fmt::format(" at line {}", line + 1);
  }
}

}  // namespace

std::string outcome_json(const Outcome& outcome, bool is_program) {
  const std::string& exception = outcome[Channel::kException];
  const std::string& status = outcome[Channel::kExitStatus];
  const std::string ending =
      status.empty() ? R"("throws":)" + json_string(exception) : R"("exitStatus":)" + status;
  const bool returned = exception.empty() && status.empty();
  if (is_program) {
    std::string output = json_string(abbreviate(outcome[Channel::kStdout], kShownOutputBytes));
    return returned ? output : fmt::format(R"({{{},"stdout":{}}})", ending, output);
  }
  if (!returned) return '{' + ending + '}';
  const std::string& result = outcome[Channel::kResult];
  if (result.empty()) return "null";
  return result.size() <= kShownValueBytes ? result
                                           : json_string(abbreviate(result, kShownValueBytes));
}

Contrast contrast(const Answer& answer, const SeenOutcome& seen, bool is_program) {
  Outcome actual = without(answer.unstable, seen.outcome);
  const auto agreement = [&](const Outcome& other) {
    const Outcome steady = without(answer.unstable, other);
    const Channel channel = first_difference(steady, actual);
    return std::pair(channel, common_prefix(steady[channel], actual[channel]));
  };
  const Outcome closest =
      answer.outcomes.empty() ? Outcome() : std::ranges::max(answer.outcomes, {}, agreement);
  Outcome expected = without(answer.unstable, closest);
  const Channel channel = first_difference(expected, actual);

  Contrast contrast;
  contrast.channel = channel;
  name_difference(channel, seen, expected[channel], actual[channel], contrast);
  if (spec_of(channel).parts == Parts::kLines && answer.unstable.contains(channel)) {
    // What is shown must be what was printed.
    const std::string_view same(actual[channel].data(),
                                common_prefix(expected[channel], actual[channel]));
    const auto line = static_cast<size_t>(std::ranges::count(same, '\n'));
    const std::string_view skipped = line > 0 ? "..." : "";
    expected[channel] =
        std::string(skipped) + closest[channel].substr(start_of_line(closest[channel], line));
    actual[channel] = std::string(skipped) +
                      seen.outcome[channel].substr(start_of_line(seen.outcome[channel], line));
  }
  const Channel main = is_program ? Channel::kStdout : Channel::kResult;
  const bool is_main = channel <= Channel::kExitStatus || channel == main;
  if (channel > Channel::kExitStatus && channel != Channel::kResult) {
    cut_to_difference(expected[channel], actual[channel],
                      common_prefix(expected[channel], actual[channel]));
  }
  const auto json_of = [&](const Outcome& outcome) {
    return is_main ? outcome_json(outcome, is_program)
                   : fmt::format(R"({{"{}":{}}})", name_of(channel),
                                 json_string(abbreviate(outcome[channel], kShownOutputBytes)));
  };
  contrast.expected = json_of(expected);
  contrast.actual = json_of(actual);
  return contrast;
}

bool same_but_for_blanks(std::string_view first, std::string_view second) {
  return without_trailing_blanks(first) == without_trailing_blanks(second);
}

}  // namespace deoptcheck
