#include "harness/model/mask.h"

#include <fmt/format.h>

#include <algorithm>

namespace deoptcheck {
namespace {

using Lines = std::vector<std::string_view>;

constexpr std::string_view kLeftOut = "(left out)";
constexpr size_t kShownLineBytes = 120;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }

// A time, a date or a number is one word, with its sign, its separators and its unit.
bool is_in_word(std::string_view line, size_t at) {
  const char c = line[at];
  if (is_digit(c) || is_letter(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80) return true;
  if (at + 1 == line.size() || !is_digit(line[at + 1])) return false;
  return c == '-' || c == '+' ||
         (at > 0 && is_digit(line[at - 1]) && (c == '.' || c == ',' || c == ':'));
}

// Words, and each other character. Blanks only divide, since padding changes with a number's width.
Lines words_in(std::string_view line) {
  Lines words;
  for (size_t start = 0, end = 1; start < line.size(); start = end++) {
    while (end < line.size() && is_in_word(line, start) && is_in_word(line, end)) ++end;
    if (line[start] != ' ' && line[start] != '\t') words.push_back(line.substr(start, end - start));
  }
  return words;
}

std::string without_words(const std::set<size_t>& unstable, std::string_view line) {
  if (unstable.empty()) return std::string(kLeftOut);
  Lines words = words_in(line);
  for (const size_t word : unstable) {
    if (word < words.size()) words[word] = kLeftOut;
  }
  return fmt::format("{}", fmt::join(words, " "));
}

std::string steady_line(const ChannelMask& mask, const Lines& lines, size_t number) {
  const auto unstable = mask.lines.find(number);
  return unstable == mask.lines.end() ? std::string(lines[number])
                                      : without_words(unstable->second, lines[number]);
}

std::string without_lines(const ChannelMask& mask, std::string_view text) {
  Lines lines = lines_in(text);
  if (mask.is_unordered) std::ranges::sort(lines);
  const bool has_middle = mask.ends && mask.ends->head + mask.ends->tail <= lines.size();
  std::string kept;
  for (size_t i = 0; i < (has_middle ? mask.ends->head : lines.size()); ++i) {
    kept.append(steady_line(mask, lines, i)) += '\n';
  }
  if (!has_middle) return kept;
  kept.append(kLeftOut) += '\n';
  for (size_t i = lines.size() - mask.ends->tail; i < lines.size(); ++i)
    kept.append(lines[i]) += '\n';
  return kept;
}

std::string without_parts(const ChannelMask& mask, Parts parts, std::string_view text) {
  if (mask.is_whole) return "";
  if (parts == Parts::kLines) return without_lines(mask, text);
  std::string kept;
  for (const auto& [name, value] : values_in(text)) {
    if (mask.names.contains(std::string(name))) continue;
    kept += fmt::format("{}{}{}\n", name, kNamedValueMark, value);
  }
  return kept;
}

void widen_names(ChannelMask& mask, std::string_view first, std::string_view second) {
  const auto these = values_in(first);
  const auto those = values_in(second);
  std::vector<std::pair<std::string_view, std::string_view>> differing;
  std::set_symmetric_difference(these.begin(), these.end(), those.begin(), those.end(),
                                std::back_inserter(differing));
  for (const auto& [name, value] : differing) mask.names.emplace(name);
}

void widen_words(ChannelMask& mask, size_t number, std::string_view first,
                 std::string_view second) {
  const Lines these = words_in(first);
  const Lines those = words_in(second);
  std::set<size_t>& unstable = mask.lines[number];
  if (these.size() != those.size() || these == those) return unstable.clear();
  for (size_t i = 0; i < these.size(); ++i) {
    if (these[i] != those[i]) unstable.insert(i);
  }
}

void narrow_ends(ChannelMask& mask, const Lines& these, const Lines& those) {
  const size_t shorter = std::min(these.size(), those.size());
  const SteadyEnds most = mask.ends.value_or(SteadyEnds{shorter, shorter});
  SteadyEnds ends;
  while (ends.head < std::min(most.head, shorter) &&
         steady_line(mask, these, ends.head) == steady_line(mask, those, ends.head)) {
    ++ends.head;
  }
  while (ends.tail < std::min(most.tail, shorter - ends.head) &&
         these[these.size() - 1 - ends.tail] == those[those.size() - 1 - ends.tail]) {
    ++ends.tail;
  }
  mask.ends = ends;
}

void widen_lines(ChannelMask& mask, const Lines& these, const Lines& those) {
  if (mask.is_unordered) {
    mask.is_whole = true;
    return;
  }
  if (mask.ends || these.size() != those.size()) return narrow_ends(mask, these, those);

  std::vector<size_t> differing;
  std::multiset<std::string_view> only_these;
  std::multiset<std::string_view> only_those;
  for (size_t i = 0; i < these.size(); ++i) {
    if (steady_line(mask, these, i) == steady_line(mask, those, i)) continue;
    differing.push_back(i);
    only_these.insert(these[i]);
    only_those.insert(those[i]);
  }
  const auto has_moved = [&](std::string_view line) { return only_those.contains(line); };
  if (only_these == only_those && mask.lines.empty()) {
    mask.is_unordered = true;
  } else if (std::ranges::any_of(only_these, has_moved)) {
    // The next run would move other lines.
    narrow_ends(mask, these, those);
  } else {
    for (const size_t number : differing) widen_words(mask, number, these[number], those[number]);
  }
}

}  // namespace

// An output that ends in a newline has an empty last line, so that the newline is compared too.
std::vector<std::string_view> lines_in(std::string_view text) {
  Lines lines;
  for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n')) {
    lines.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  lines.push_back(text);
  return lines;
}

std::map<std::string_view, std::string_view> values_in(std::string_view text) {
  std::map<std::string_view, std::string_view> values;
  for (const std::string_view line : lines_in(text)) {
    const size_t mark = line.find(kNamedValueMark);
    if (mark == std::string_view::npos) continue;
    values[line.substr(0, mark)] = line.substr(mark + kNamedValueMark.size());
  }
  return values;
}

Outcome without(const Mask& mask, Outcome outcome) {
  for (const auto& [channel, unstable] : mask) {
    outcome[channel] = without_parts(unstable, spec_of(channel).parts, outcome[channel]);
  }
  return outcome;
}

bool widen(Mask& mask, const Outcome& first, const Outcome& second) {
  bool is_wider = false;
  for (const Channel channel : all_channels()) {
    if (first[channel] == second[channel]) continue;
    const Parts parts = spec_of(channel).parts;
    const bool is_new = !mask.contains(channel);
    ChannelMask& unstable = mask[channel];
    const auto are_alike = [&] {
      return without_parts(unstable, parts, first[channel]) ==
             without_parts(unstable, parts, second[channel]);
    };
    if (!is_new && are_alike()) continue;
    is_wider = true;
    if (parts == Parts::kNamed) widen_names(unstable, first[channel], second[channel]);
    if (parts == Parts::kLines)
      widen_lines(unstable, lines_in(first[channel]), lines_in(second[channel]));
    if (parts == Parts::kWhole || !are_alike()) unstable.is_whole = true;
  }
  return is_wider;
}

std::vector<std::string> describe(const Mask& mask, const Outcome& sample) {
  std::vector<std::string> all;
  for (const auto& [channel, unstable] : mask) {
    const std::string_view what = spec_of(channel).description;
    const Lines lines = lines_in(sample[channel]);
    const auto add = [&](const std::string& part, size_t line) {
      const std::string_view text = line < lines.size() ? lines[line] : "";
      all.push_back(text.empty() ? part
                                 : fmt::format("{}: {}", part, abbreviate(text, kShownLineBytes)));
    };
    if (unstable.is_whole) {
      add(fmt::format("the {}", what), 0);
      continue;
    }
    for (const std::string& name : unstable.names) all.push_back(fmt::format("{} {}", what, name));
    if (unstable.is_unordered) all.push_back(fmt::format("the order of the lines of {}", what));
    for (const auto& [line, words] : unstable.lines) {
      if (!unstable.ends || line < unstable.ends->head)
        add(fmt::format("{} line {}", what, line + 1), line);
    }
    if (const std::optional<SteadyEnds>& ends = unstable.ends) {
      const size_t last =
          std::max(ends->head + 1, lines.size() - std::min(lines.size(), ends->tail));
      add(fmt::format("{} lines {} to {}", what, ends->head + 1, last), ends->head);
    }
  }
  return all;
}

}  // namespace deoptcheck
