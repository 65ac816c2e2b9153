#include "fuzz/source/words.h"

#include <algorithm>
#include <cctype>

#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::fuzz {
namespace {

size_t find_word(std::string_view text, std::string_view word, size_t from) {
  for (size_t at = text.find(word, from); at != std::string::npos; at = text.find(word, at + 1)) {
    const size_t end = at + word.size();
    const bool joins_left = at > 0 && is_word_letter(word.front()) && is_word_letter(text[at - 1]);
    if (!joins_left && (end == text.size() || !is_word_letter(text[end]))) return at;
  }
  return std::string::npos;
}

}  // namespace

bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0; }

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  for (const std::string_view part : split(text, ' ')) {
    if (!trim(part).empty()) words.emplace_back(trim(part));
  }
  return words;
}

bool has_word(std::string_view text, std::string_view word) {
  return find_word(text, word, 0) != std::string::npos;
}

std::string replace_word(std::string text, std::string_view word, std::string_view replacement) {
  for (size_t at = find_word(text, word, 0); at != std::string::npos;
       at = find_word(text, word, at + replacement.size())) {
    text.replace(at, word.size(), replacement);
  }
  return text;
}

int small_number(std::string_view text) {
  return std::max(parse_whole<int>(text).value_or(-1), -1);
}

}  // namespace deoptcheck::fuzz
