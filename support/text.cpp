#include "support/text.h"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <numeric>

#include "support/error.h"

namespace deoptcheck {
namespace {

// Those that steer a terminal, turn its text around, or may not stand in XML.
bool is_unprintable(char32_t point) {
  return point < 0x20 || (point >= 0x7F && point < 0xA0) || (point >= 0x2028 && point <= 0x202E) ||
         (point >= 0x2066 && point <= 0x2069) || point == 0xFFFE || point == 0xFFFF;
}

bool shows_as_it_is(std::string_view text) {
  if (!utf8::is_valid(text)) return false;
  for (const auto* at = text.begin(); at != text.end();) {
    if (is_unprintable(utf8::unchecked::next(at))) return false;
  }
  return true;
}

// Without a byte order mark, ASCII in UTF-16 or UTF-32 is also well-formed UTF-8. Text may hold a
// zero, so this asks for much: the first two letters and every line feed are padded alike.
bool is_wide_text(std::string_view bytes, size_t width, size_t letter_place) {
  if (bytes.size() < 2 * width || bytes.size() % width != 0) return false;
  for (size_t at = 0; at < bytes.size(); at += width) {
    const std::string_view unit = bytes.substr(at, width);
    if (at >= 2 * width && unit.find('\n') == std::string_view::npos) continue;
    if (unit.find_first_not_of('\0') != letter_place || unit.find_last_not_of('\0') != letter_place)
      return false;
  }
  return true;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  return utf8::is_valid(bytes) ? std::string(bytes) : utf8::replace_invalid(bytes);
}

std::optional<std::string> utf16_to_utf8(std::u16string_view text) {
  try {
    return utf8::utf16to8(text);
  } catch (const utf8::invalid_utf16&) {
    return std::nullopt;
  }
}

std::u16string utf8_to_utf16(std::string_view text) { return utf8::utf8to16(valid_utf8(text)); }

std::string_view without_byte_order_mark(std::string_view bytes) {
  return bytes.substr(utf8::starts_with_bom(bytes) ? sizeof utf8::bom : 0);
}

std::string without_cr_before_lf(std::string_view text) {
  std::string kept;
  kept.reserve(text.size());
  for (const char letter : text) {
    while (letter == '\n' && kept.ends_with('\r')) kept.pop_back();
    kept += letter;
  }
  return kept;
}

std::string decode_text(std::string_view bytes, const std::string& file) {
  for (const size_t width : {2, 4}) {
    if (!is_wide_text(bytes, width, 0) && !is_wide_text(bytes, width, width - 1)) continue;
    throw InputError(fmt::format(
        "{}:1: zeros pad each letter, as in UTF-{}: save the file as UTF-8", file, 8 * width));
  }
  const size_t bad = utf8::find_invalid(bytes);
  if (bad == std::string_view::npos) return std::string(without_byte_order_mark(bytes));
  throw InputError(fmt::format("{}:{}: the byte 0x{:02X} is not UTF-8: save the file as UTF-8",
                               file, 1 + std::ranges::count(bytes.substr(0, bad), '\n'),
                               static_cast<unsigned char>(bytes[bad])));
}

std::string printable(std::string_view text) {
  const std::string valid = valid_utf8(text);
  std::string out;
  for (auto at = valid.begin(); at != valid.end();) {
    const auto start = at;
    const char32_t point = utf8::unchecked::next(at);
    if (is_unprintable(point) && point != '\n' && point != '\t') {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(point));
    } else {
      out.append(start, at);
    }
  }
  return out;
}

std::string printable_line(std::string_view text) {
  std::string line = printable(text);
  std::ranges::replace(line, '\n', ' ');
  return line;
}

std::string indent_lines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(trim(text), '\n')) lines += fmt::format("  {}\n", line);
  return lines;
}

std::string xml_escape(std::string_view text) {
  std::string out;
  for (const char letter : printable(text)) {
    if (letter == '&') {
      out += "&amp;";
    } else if (letter == '<') {
      out += "&lt;";
    } else if (letter == '>') {
      out += "&gt;";
    } else if (letter == '"' || letter == '\'' || letter == '\n' || letter == '\t') {
      out += fmt::format("&#{};", static_cast<int>(letter));
    } else {
      out += letter;
    }
  }
  return out;
}

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : valid_utf8(text)) {
    if (letter == '"' || letter == '\\' || letter == '\n') {
      quoted += {'\\', letter == '\n' ? 'n' : letter};
    } else if (static_cast<unsigned char>(letter) < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

std::string json_for_script(std::string_view json) {
  std::string out;
  for (const char letter : json) {
    out += letter == '<' ? std::string_view("\\u003c") : std::string_view(&letter, 1);
  }
  return out;
}

std::string shell_quote(std::string_view word) {
  if (shows_as_it_is(word)) return script_quote(word);
  std::string out = "$'";
  for (const unsigned char byte : word) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '\\' && byte != '\'' && byte != '!';
    out += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\{:03o}", byte);
  }
  return out + "'";
}

std::string script_quote(std::string_view word) {
  const auto plain = [](unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter) != 0) ||
           std::string_view("_-+=/.,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  // zsh expands a word that starts with "=".
  if (!word.empty() && word[0] != '=' && std::ranges::all_of(word, plain)) return std::string(word);
  std::string out = "'";
  for (const char letter : word) {
    if (letter == '\'') {
      out += "'\\''";
    } else {
      out += letter;
    }
  }
  return out + "'";
}

std::string lowercase(std::string_view text) {
  std::string out(text);
  for (char& letter : out) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return out;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string abbreviate(std::string_view text, size_t limit) {
  if (text.size() <= limit) return std::string(text);
  while (limit > 0 && (text[limit] & 0xC0) == 0x80) --limit;
  return std::string(text.substr(0, limit)) + "...";
}

std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates) {
  const std::string wanted = lowercase(word.substr(0, 200));
  std::string_view best;
  size_t best_distance = SIZE_MAX;
  for (const std::string_view candidate : candidates) {
    const size_t distance = edit_distance(wanted, lowercase(candidate));
    if (distance < best_distance) {
      best = candidate;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace deoptcheck
