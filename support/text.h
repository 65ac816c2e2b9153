#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace deoptcheck {

// Replaces each sequence that is not well-formed UTF-8 with U+FFFD.
std::string valid_utf8(std::string_view bytes);

// Nothing if the text has an unpaired surrogate, which UTF-8 cannot hold.
std::optional<std::string> utf16_to_utf8(std::u16string_view text);
std::u16string utf8_to_utf16(std::string_view text);

std::string_view without_byte_order_mark(std::string_view bytes);
std::string without_cr_before_lf(std::string_view text);

// The text of a user's file: UTF-8, with or without a byte order mark. Throws an InputError that
// names the file and the line for any other encoding.
std::string decode_text(std::string_view bytes, const std::string& file);

// Text that cannot steer a terminal: control characters other than \n and \t are spelled out.
std::string printable(std::string_view text);
// The same, with a blank for each \n.
std::string printable_line(std::string_view text);

// The trimmed text, with two blanks before each line and a line feed after it.
std::string indent_lines(std::string_view text);

// Text for XML or HTML, in an element or a quoted attribute.
std::string xml_escape(std::string_view text);

// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// The same JSON without "<", so that no text in it can end the script element that holds it.
std::string json_for_script(std::string_view json);

// One word of a command that is shown to the user. It is printable and on one line, for which it
// may take the $'...' of bash, zsh and ksh.
std::string shell_quote(std::string_view word);
// One word of a command that is run, by any POSIX shell.
std::string script_quote(std::string_view word);

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

// At most about `limit` bytes of the text, with a mark where it was cut.
std::string abbreviate(std::string_view text, size_t limit);

// The candidate that is the fewest edits away from `word`, ignoring case.
std::string_view nearest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace deoptcheck
