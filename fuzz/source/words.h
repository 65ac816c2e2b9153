#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace deoptcheck::fuzz {

bool is_word_letter(char letter);

// The parts between blanks.
std::vector<std::string> words_of(std::string_view text);

// Each looks only at places where no letter or digit touches the word.
bool has_word(std::string_view text, std::string_view word);
std::string replace_word(std::string text, std::string_view word, std::string_view replacement);

// Nothing but digits, or else -1.
int small_number(std::string_view text);

}  // namespace deoptcheck::fuzz
