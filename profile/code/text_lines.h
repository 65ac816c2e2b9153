#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>

#include "support/numbers.h"
#include "support/text.h"

namespace deoptcheck::profile::code {

// Calls visit(line, number) for each line that is not blank, without its outer blanks or a BOM.
template <typename Visit>
void for_each_line(std::string_view text, Visit visit) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t length = std::min(text.find('\n'), text.size());
    if (const std::string_view line = trim(text.substr(0, length)); !line.empty()) {
      visit(line, number);
    }
    text.remove_prefix(std::min(length + 1, text.size()));
  }
}

// Removes the first word from the line, with the blanks that follow it.
inline std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, line.find_first_of(" \t"));
  line = trim(line.substr(word.size()));
  return word;
}

inline std::optional<uint64_t> parse_number(std::string_view word, int base) {
  if (base == 16 && (word.starts_with("0x") || word.starts_with("0X"))) word.remove_prefix(2);
  return parse_whole<uint64_t>(word, base);
}

}  // namespace deoptcheck::profile::code
